#pragma once

#include "compiler/source/preprocess/token.h"

namespace gpulab::hlsl {

using pp::TextStore;
using pp::Token;
using pp::TokenList;
using pp::TokenSpan;

} // namespace gpulab::hlsl
