#pragma once

#include "compiler/glsl/glsl_source.h"
#include "compiler/glsl/stage_interface.h"
#include "compiler/reflection.h"

namespace gpulab {

/// glslang's opinion of a stage: the same messages on every driver, and no GPU needed.
struct GlslCheck {
    Diagnostics diagnostics;
    std::optional<Reflection> reflection;    ///< Absent if there are errors.
    std::optional<StageInterface> interface; ///< Likewise.
    /// Only on request. It has names, and `OpLine`s that count the lines of `StageSource::code`.
    std::vector<std::uint32_t> spirv;
};

enum class KeepSpirv { No, Yes };

/// Also applies the source's profile, so give it the text without the loop guard.
GlslCheck checkGlsl(const StageSource& source, KeepSpirv keep = KeepSpirv::No);

/// Builds glslang's tables of built-in names, most of a first check's time. Any thread may call this.
void prepareGlslChecks();

} // namespace gpulab
