#pragma once

#include "device/commands.h"
#include "sim/dispatch.h"

namespace gpulab {

/// Where the host can read and write a memory's contents.
using HostBytes = std::function<std::span<char>(Memory&)>;

/// A command in the simulator's terms. It points into the bindings.
sim::Dispatch simInputs(const sim::Kernel& kernel, const Bindings& bindings, const Groups& groups,
                        const Draw* draw, const HostBytes& hostBytes);

/// Of an OpenCL or CUDA launch whose group size is chosen.
sim::LaunchShape shapeOf(const Bindings& bindings, const DispatchSize& grid);

/// To standard output, where the drivers of OpenCL and CUDA print too.
void printFromKernel(std::string_view text);

sim::Raster rasterOf(const Draw& draw);

} // namespace gpulab
