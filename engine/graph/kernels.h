#pragma once

#include "compiler/hlsl/module.h"
#include "device/device_info.h"

/// The GLSL that runs a graph. Blocks and uniforms that these add are named `gpulab_...`, and the Scheduler
/// binds them.
namespace gpulab::graph {

/// The text depends on this node alone, not on the rest of the graph or on the size of a queue.
StageSource nodeKernel(const hlsl::NodeInfo& node, const hlsl::Translation& translation,
                       const DeviceInfo& device);

/// Turns the counts of a level's queues into dispatches. It is the same for all graphs, and needs no guard.
StageSource plannerKernel();

} // namespace gpulab::graph
