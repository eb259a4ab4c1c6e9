#pragma once

#include "runtime/timings.h"
#include "sim/cost/card.h"
#include "worker/sweep.h"

namespace gpulab {

// What `bench` and `profile` print. With a card, the times are predictions for it.
void printTimings(const Benchmark& benchmark, const std::optional<sim::Card>& card);

/// The sweep must have a best point.
void printSweep(const Sweep& sweep, const std::string& pass, const std::optional<sim::Card>& card);

} // namespace gpulab
