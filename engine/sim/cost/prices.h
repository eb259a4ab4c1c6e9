#pragma once

#include "sim/cost/data_flow.h"
#include "sim/cost/machine_code.h"

#include <span>

namespace gpulab::sim {

/// The steps that estimate machine code. `priced` has an entry for each of the flow's nodes.
using Priced = std::span<MachineInstruction>;

/// Also subgroup operations and barriers. It takes back the price of what the hardware fuses into a later
/// one.
void priceArithmetic(const Kernel& kernel, const DataFlow& flow, Priced priced);
/// Needs `usedWords`.
void priceAccesses(const Kernel& kernel, const DataFlow& flow, Priced priced);
/// Last, since short branches become predicates. Moves work out of loops.
void priceBranches(const Kernel& kernel, const DataFlow& flow, Priced priced);

std::set<ObjectId> findSteeringObjects(const Kernel& kernel);

} // namespace gpulab::sim
