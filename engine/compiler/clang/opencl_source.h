#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab {

bool isOpenClFile(const std::string& path);

/// Preprocesses a file. `compiler` tells about its own macros. Adds to `warnings`.
MappedSource loadOpenClSource(const std::string& path, Sources& sources, const Defines& defines,
                              const CompilerLog& compiler, Diagnostics& warnings,
                              const Location& namedAt = {});

/// Adds the loop guard, and the loops' places to `loops`. OpenCL C has no per-thread globals, so every
/// kernel gains two arguments, the guard's memory and the pass's number, and every other function one.
MappedSource withOpenClGuard(MappedSource source, const Defines& device, std::vector<Location>& loops);

struct ImageCall {
    std::string function; ///< Such as `read_imagef`.
    Location where;
};

/// The reads and writes of a kernel's image argument, also in the functions that it is passed to.
std::vector<ImageCall> imageCallsOf(std::string_view name, std::string_view kernel,
                                    const MappedSource& source);

/// Whether a kernel's only use of a pointer is `name[...] = ...`. It serves the traffic estimate alone.
bool isOnlyAssignedTo(std::string_view name, std::string_view kernel, const MappedSource& source);

} // namespace gpulab
