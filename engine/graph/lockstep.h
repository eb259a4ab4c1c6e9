#pragma once

#include "compiler/source/lexer.h"

namespace gpulab::graph {

/// Whether every thread that enters `root` is sure to make every call of `callee`: no branch, loop or earlier
/// return stands on the way. D3D12 demands that of output calls, but code that breaks the rule often works
/// there, so barriers are only added where this holds.
bool isCalledInLockstep(const Tokens& glsl, std::string_view callee, std::string_view root);

} // namespace gpulab::graph
