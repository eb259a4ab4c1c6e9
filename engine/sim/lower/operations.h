#pragma once

#include "sim/lower/word_emitter.h"

namespace gpulab::sim {

struct TypedWords {
    Words words;
    const ir::Type* type = nullptr;
};

/// Arithmetic, comparisons, casts, addresses, and work on vectors and structs. Nothing for any other opcode.
std::optional<Words> lowerOperation(WordEmitter& emitter, const ir::Value& operation,
                                    const std::vector<TypedWords>& operands);

/// With the sign of the dividend, as in C.
Number remainderOf(Number a, Number b);

} // namespace gpulab::sim
