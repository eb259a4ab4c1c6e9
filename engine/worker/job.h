#pragma once

#include "protocol/messages.h"

#include <functional>

namespace gpulab {

class Devices;

/// Runs or benchmarks a lesson. Errors end up in the result.
/// A simulation tells `listener` of its progress, and ends if that gives false.
JobResult runJob(const Job& job, Devices& devices,
                 const std::function<bool(const SimProgress&)>& listener = {});
/// Saves or prints the data.
void deliver(const Output& output, const Data& data, const Names& inputs, JobResult& result);
/// Empty unless `file`, which is about to be written, is among the files that the lesson read.
Diagnostics warningOfReplacedInput(const std::string& file, const Names& inputs);

} // namespace gpulab
