#pragma once

#include "sim/cost/workload.h"

namespace gpulab::sim {

/// How long a group lives if it has a multiprocessor and the memory to itself.
struct Lifetime {
    double ns = 0;
    double forLoads = 0;
    std::vector<double> byLine;
};

/// `firstLatency` has for each object how long it takes to fetch what the group has not seen before.
Lifetime lifetimeOf(const GroupTrace& trace, const MachineCode& code, const Card& card,
                    std::span<const double> firstLatency);

} // namespace gpulab::sim
