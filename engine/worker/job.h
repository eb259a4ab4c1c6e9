#pragma once

#include "worker/messages.h"

namespace gpulab {

class Device;

/// Runs or benchmarks a lesson. Errors end up in the result.
JobResult runJob(const Job& job, Device& device);
/// Saves or prints the data.
void deliver(const Output& output, const Data& data, JobResult& result);

} // namespace gpulab
