#pragma once

#include "worker/worker.h"

namespace gpulab {

/// Runs a job in a worker. If a pass crashes, or writes outside a buffer, the job runs again under the
/// sanitizer, and the line that this finds comes first among the diagnostics. Errors end up in the result.
JobResult runAndExplain(const Job& job, const std::string& device, double hangSeconds);

} // namespace gpulab
