#pragma once

#include "base/sources.h"
#include "hlsl/syntax/token.h"
#include "kernel/glsl_source.h"

namespace gpulab::hlsl {

struct Preprocessed {
    std::string path; ///< As `Sources` resolved it.
    TokenList tokens; ///< The last one is an End.
    Diagnostics warnings;
};

/// An include is looked for beside the file that names it, beside the files that included that one, one
/// folder above the main file, in an enclosing `tutorials` folder, and last among the shipped includes.
Preprocessed preprocess(const std::string& path, Sources& sources, const Defines& defines, TextStore& store,
                        const Location& namedAt = {});

} // namespace gpulab::hlsl
