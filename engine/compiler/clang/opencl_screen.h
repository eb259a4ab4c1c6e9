#pragma once

#include "compiler/source/mapped_source.h"

/// An OpenCL compiler opens files by itself, and on a CPU it makes native code. These keep a lesson's kernel
/// from both. The compiler does the refusing, so code that an `#if` switches off is left alone.
namespace gpulab {

/// Turns each include that the preprocessor did not take for one into an `#error`.
MappedSource withoutCompilerIncludes(MappedSource source);

/// Makes the words that lead to machine code or to the host's functions errors, even if a macro builds them.
MappedSource withoutNativeCode(MappedSource source);

/// The compiler's error for either of those, or for a function that is never defined, in the user's terms.
Error explainScreening(const Error& error, const MappedSource& source);

} // namespace gpulab
