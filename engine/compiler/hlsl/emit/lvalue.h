#pragma once

#include "base/layout.h"
#include "compiler/hlsl/program.h"

namespace gpulab::hlsl::emit {

/// Memory that GLSL sees as words, since it cannot describe the layout.
struct WordMemory {
    std::string name;        ///< For the names of its helpers.
    std::string array;       ///< Of `uint`.
    std::string signedArray; ///< A record's memory as `int`.
    std::string reader;      ///< A function to call instead of indexing the array, if any.
    std::string writer;
    std::size_t wordBytes =
        4; ///< 2 for values with 16-bit types, so that a store leaves its neighbour alone.
};

/// Where a value lies, which GLSL may or may not be able to name.
struct Lvalue {
    enum class Kind {
        Named,     ///< `text` is GLSL for it.
        Words,     ///< In `memory`, at the word `text` plus `offset`.
        Texel,     ///< Of `resource`, at the coordinates `text`.
        Scattered, ///< In `parts`, one for each part of the type.
        Bits,      ///< `bitCount` of them from bit `offset` of `original`.
    };
    Kind kind = Kind::Named;
    const Type* type = nullptr;
    std::string text;
    /// If there is one and it is false, the place is out of bounds: it reads as 0 and drops writes.
    std::string guard;
    const Variable* resource = nullptr; ///< The buffer or texture that holds it.
    bool shared = false;                ///< Other threads can see it, so atomics work on it.

    const WordMemory* memory = nullptr;
    std::size_t offset = 0;
    std::size_t bitCount = 0;
    Layout layout;

    std::vector<Lvalue> parts;

    /// A part of a texel is changed in a copy, the variable `copy`, which is then stored to `original`.
    std::shared_ptr<const Lvalue> original;
    std::string copy;
};

} // namespace gpulab::hlsl::emit
