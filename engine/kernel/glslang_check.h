#pragma once

#include "kernel/glsl_source.h"
#include "kernel/reflection.h"
#include "kernel/stage_interface.h"

namespace gpulab {

/// glslang's opinion of a stage: the same messages on every driver, and no GPU needed.
struct GlslCheck {
    Diagnostics diagnostics;
    std::optional<Reflection> reflection;    ///< Absent if there are errors.
    std::optional<StageInterface> interface; ///< Likewise.
    /// Only on request. It has names, and `OpLine`s that count the lines of `GlslSource::code`.
    std::vector<std::uint32_t> spirv;
};

enum class KeepSpirv { No, Yes };

/// Also applies the source's profile, so give it the text without the loop guard.
GlslCheck checkGlsl(const GlslSource& source, KeepSpirv keep = KeepSpirv::No);

/// Builds glslang's tables of built-in names, most of a first check's time. Any thread may call this.
void prepareGlslChecks();

} // namespace gpulab
