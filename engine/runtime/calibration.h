#pragma once

#include "runtime/devices.h"

namespace gpulab {

/// Times the microbenchmarks on the chosen device. The card has only its measurements and what the driver
/// tells.
sim::Card measureCard(Devices& devices);

/// Sets each of a card's figures so that the model gives its microbenchmarks' measured times. Needs no GPU.
/// `tell` hears of each round.
sim::Card fitCard(const sim::Card& measured,
                  const std::function<void(const std::string&, const Location&)>& tell);

} // namespace gpulab
