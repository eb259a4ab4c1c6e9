#pragma once

#include "compiler/source/mapped_source.h"
#include "compiler/source/plain_words.h"

/// Turns compilers' logs into diagnostics that point into the user's files.
namespace gpulab {

/// With `logOf`, which compiles a changed `source.text`, it finds the types of a call that fits nothing.
Diagnostics parseGlslangLog(std::string_view log, const MappedSource& source, const GlslangLog& logOf = {});
/// Understands Mesa's `0:12(5): error:`, NVIDIA's `0(12) : error C1008:` and `ERROR: 0:12:`.
Diagnostics parseDriverLog(std::string_view log, const MappedSource& source);

/// Understands OpenCL compilers' `file:12:5: error:`, and PoCL's `error: file:12:5:`.
Diagnostics parseClangLog(std::string_view log, const MappedSource& source);

} // namespace gpulab
