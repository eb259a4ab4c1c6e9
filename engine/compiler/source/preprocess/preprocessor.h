#pragma once

#include "base/sources.h"
#include "compiler/source/mapped_source.h"
#include "compiler/source/preprocess/dialect.h"
#include "compiler/source/preprocess/token.h"

/// One preprocessor for all three languages, so that what rewrites a kernel sees what the compiler will.
namespace gpulab::pp {

struct Preprocessed {
    std::string path; ///< As `Sources` resolved it.
    TokenList tokens; ///< The last one is an End.
    Diagnostics warnings;
    std::map<std::string, std::string> texts; ///< Of the files that were read.
};

/// An include is looked for beside the file that names it, and last among the shipped includes. Between the
/// two, HLSL looks beside the files that included that one, one folder above the main file, and in an
/// enclosing `tutorials` folder.
Preprocessed preprocess(const std::string& path, Sources& sources, const Dialect& dialect, TextStore& store,
                        const Location& namedAt = {});

/// The same as text, without comments. Adds to `warnings`.
MappedSource preprocessToText(const std::string& path, Sources& sources, const Dialect& dialect,
                              Diagnostics& warnings, const Location& namedAt = {});

} // namespace gpulab::pp
