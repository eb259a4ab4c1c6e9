#pragma once

#include "compiler/clang/opencl_source.h"
#include "lesson/lesson.h"
#include "runtime/devices.h"

namespace gpulab {

/// Reads and prepares one stage's file for this device. Without a `stage`, the file tells.
StageSource loadStage(const Word& file, std::optional<Stage> stage, Defines defines, Sources& sources,
                      const DeviceInfo& device, Profile profile);

/// Throws what a run of these GLSL stages would be refused for, whatever the lesson around them.
void compileOnDriver(const Names& files, const Defines& defines, Devices& device);

/// The text that this OpenCL device gets for a file.
MappedSource readOpenCl(const Word& file, Defines defines, Sources& sources, cl::Queue& queue,
                        Diagnostics& warnings);
/// Reads and compiles an OpenCL file. Without a device, says what to install.
std::shared_ptr<const cl::Program> loadOpenCl(const Word& file, Defines defines, Sources& sources,
                                              Devices& device, bool guard, Diagnostics& warnings);

} // namespace gpulab
