#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab::test {

/// Loads text as if it were its file. Each line keeps the origin that `code` gives it.
inline StageSource glslOf(const MappedSource& code, const GlslTarget& target = {Stage::Compute}) {
    Sources sources(".", false, {{code.file, code.text}});
    StageSource source = loadGlsl(code.file, sources, target);
    for (Location& origin : source.code.origins)
        if (origin.line > 0 && origin.line <= std::ssize(code.origins))
            origin = code.origins[origin.line - 1];
    return source;
}

} // namespace gpulab::test
