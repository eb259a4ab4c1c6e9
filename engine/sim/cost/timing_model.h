#pragma once

#include "sim/cost/profile.h"
#include "sim/cost/workload.h"

namespace gpulab::sim {

Profile predict(const Workload& workload, const Card& card);

/// Work that the driver does for a pass, with no kernel of the user's.
struct Transfer {
    double Card::*nsPerByte = &Card::copy;
    double bytes = 0;
};
Profile predict(const Transfer& transfer, const Card& card);

} // namespace gpulab::sim
