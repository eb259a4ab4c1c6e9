#pragma once

#include "compiler/glsl/glsl_source.h"
#include "compiler/instrument/print_format.h"

namespace gpulab {

/// What glslang tells of a stage's calls of `printf` and `assert`.
struct PrintCheck {
    Names names; ///< Those of the two that the stage calls, and does not define for itself.
    Diagnostics errors;
    std::vector<PrintType> types; ///< Of the printed values, each once.
};

/// Costs next to nothing for a stage without them.
PrintCheck checkPrints(const StageSource& source);

/// The text in which each call only evaluates its arguments. Lines stay where they are.
std::string withSilentPrints(const std::string& text, const Names& names);

} // namespace gpulab
