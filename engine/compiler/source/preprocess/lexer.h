#pragma once

#include "compiler/source/preprocess/token.h"

namespace gpulab::pp {

/// Splits a text into preprocessing tokens, without comments and without an End. `file` must outlive them.
TokenList lex(std::string text, const std::string& file, TextStore& store);

/// The tokens' text, with one space wherever they had any.
std::string spell(TokenSpan tokens);

} // namespace gpulab::pp
