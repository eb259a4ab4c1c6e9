#pragma once

#include "base/text.h"

#include <map>

namespace gpulab::hlsl::library {

/// What becomes of the base that the `T` arguments have in common.
enum class Domain {
    Any,
    Number,  ///< A bool becomes an int.
    Integer, ///< Likewise, and floats are refused.
    Word,    ///< Likewise, and 64-bit types are refused.
    Short,   ///< Only 16-bit types.
    Real,    ///< A double stays; the rest become float.
    Float,
    Double,
    Bool,
};

/// The types of an intrinsic. `T` is the arguments' common type and `S` its scalar. `B`, `I`, `U`, `F` and
/// `D` are bool, int, uint, float and double in the size of `T`, as `H`, `J` and `K` are half, int16_t and
/// uint16_t. `V4` is four of its base. Others are HLSL's names. `&` marks an `out` parameter.
struct IntrinsicRule {
    std::string_view result;
    std::string_view parameters; ///< With spaces between.
    Domain domain = Domain::Any;
    bool takesMatrices = true;
};

struct IntrinsicEntry {
    std::vector<IntrinsicRule> rules; ///< One for each number of arguments.
    std::string_view refusal;         ///< Why gpulab does not run it.
};

/// An entry with neither rules nor a refusal is typed by code of its own.
const std::map<std::string, IntrinsicEntry, std::less<>>& intrinsicTable();

} // namespace gpulab::hlsl::library
