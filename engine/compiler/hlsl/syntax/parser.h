#pragma once

#include "base/sources.h"
#include "compiler/glsl/glsl_source.h"
#include "compiler/hlsl/syntax/ast.h"

namespace gpulab::hlsl {

/// With the macros of DXC for shader model 6.8.
pp::Dialect dialectOf(Defines defines);

/// Preprocesses and parses a file. The first mistake throws an Error. Root signatures and other state
/// subobjects are left out of the result.
ast::File parseFile(const std::string& path, Sources& sources, const Defines& defines,
                    const Location& namedAt = {}, const std::string& prelude = "");

} // namespace gpulab::hlsl
