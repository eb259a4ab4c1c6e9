#pragma once

#include "base/layout.h"
#include "compiler/hlsl/type.h"

namespace gpulab::hlsl {

enum class Packing {
    /// As in C, each value aligned to its widest scalar: records, structured and byte-address buffers.
    Tight,
    /// In 16-byte rows, which no vector straddles. Structs, array elements and a matrix's vectors start a
    /// row, and what follows them may use the rest of their last one.
    ConstantBuffer,
};

/// Where D3D puts the numbers of a type, with HLSL's type names. A matrix is an array of its rows, whichever
/// way it lies. Throws an Error at the member to blame, or else at `where`, for a type that holds an object,
/// is too large, or has a bad `packoffset`.
Layout layoutOf(const Type& type, Packing packing, const Location& where = {}, bool rowMajor = false);

Scalar scalarOf(Base base);

} // namespace gpulab::hlsl
