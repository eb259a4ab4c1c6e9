#pragma once

#include "kernel/opencl_source.h"
#include "lesson/lesson.h"
#include "runtime/device.h"

namespace gpulab {

/// Reads and prepares one stage's file for this device.
GlslSource loadStage(const Word& file, Stage stage, Defines defines, Sources& sources,
                     const DeviceInfo& device, Profile profile);

/// Reads and compiles an OpenCL file. Without a device, says what to install.
std::shared_ptr<const cl::Program> loadOpenCl(const Word& file, Defines defines, Sources& sources,
                                              Device& device, bool guard);

} // namespace gpulab
