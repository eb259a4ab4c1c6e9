#pragma once

#include "base/json.h"
#include "worker/worker.h"

namespace gpulab {

/// What `gpulab run --json` prints.
Json runReport(const JobResult& result, int frames);

} // namespace gpulab
