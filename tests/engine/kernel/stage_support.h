#pragma once

#include "compiler/glsl/glslang_check.h"
#include "support/glsl_text.h"

namespace gpulab::test {

/// Two lines each.
inline const std::string esHeader = "#version 310 es\n#extension GL_OES_geometry_shader : require\n";
inline const std::string onePoint = "layout(points) in;\nlayout(points, max_vertices = 1) out;\n";

inline StageSource stageSource(const std::string& file, const std::string& text,
                               Profile profile = Profile::Es31) {
    MappedSource code{file};
    code.append(text, {file, 1});
    return glslOf(code, {.profile = profile});
}

inline std::string joined(const Diagnostics& diagnostics) {
    Names lines;
    for (const Diagnostic& diagnostic : diagnostics)
        lines.push_back(toString(diagnostic));
    return join(lines, "\n");
}

inline std::string verdict(const std::string& file, const std::string& text,
                           Profile profile = Profile::Es31) {
    return joined(checkGlsl(stageSource(file, text, profile)).diagnostics);
}

} // namespace gpulab::test
