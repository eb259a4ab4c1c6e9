#pragma once

#include "compiler/hlsl/builtins.h"

/// What the signatures of intrinsics and of methods share.
namespace gpulab::hlsl::library {

struct CallSite {
    const std::string& name;
    const std::vector<Expression>& arguments;
    const Location& where;
    TypeTable& types;

    /// The message follows the quoted name.
    [[noreturn]] void fail(const std::string& message) const;
    [[noreturn]] void failCount(const std::vector<std::size_t>& allowed) const;
    /// The argument's type, which must be a scalar, a vector or a matrix.
    const Type& numeric(std::size_t index) const;
    /// A signature for as many of the parameters as there are arguments. The last `optional` may be left out.
    Signature signature(const Type* result, std::vector<Signature::Parameter> parameters,
                        std::size_t optional = 0) const;
};

/// `operation` is the name without `Interlocked` and any suffix. `place` says where the memory is.
Signature atomicSignature(const CallSite& call, std::string_view operation, Signature::Parameter place,
                          const Type* value);

} // namespace gpulab::hlsl::library
