#pragma once

#include "sim/run/program.h"

namespace gpulab::sim {

/// Fills in `Run::unused`. A kernel often copies a whole vector or struct for the sake of one part. A driver
/// loads only that part, and the others cannot affect the result.
void markUnusedWords(const Kernel& kernel, Program& program);

} // namespace gpulab::sim
