#pragma once

#include "kernel/glsl_source.h"
#include "kernel/print_format.h"

namespace gpulab {

/// What glslang tells of a stage's calls of `printf` and `assert`.
struct PrintCheck {
    Names names; ///< Those of the two that the stage calls, and does not define for itself.
    Diagnostics errors;
    bool parsed = false; ///< If not, the rest is unknown.
    bool prints = false; ///< The preprocessor leaves a call of `printf`.
    bool asserts = false;
    std::vector<PrintType> types; ///< Of the printed values, each once.

    bool isUsed() const { return !names.empty() && (!parsed || prints || asserts); }
};

/// Costs next to nothing for a stage without them.
PrintCheck checkPrints(const GlslSource& source);

/// The text in which each call only evaluates its arguments. Lines stay where they are.
std::string withSilentPrints(const std::string& text, const Names& names);

} // namespace gpulab
