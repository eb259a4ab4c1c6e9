#pragma once

#include "compiler/hlsl/program.h"

/// What the checker needs to know of HLSL's own functions and objects.
namespace gpulab::hlsl {

struct Signature {
    struct Parameter {
        const Type* type = nullptr; ///< The checker converts an argument to it, unless it is `out`.
        bool out = false;           ///< Needs an lvalue. An atomic's destination is one too.
    };
    const Type* result = nullptr;
    std::vector<Parameter> parameters;
    bool assignable = false; ///< The result is an lvalue that may be written.
    bool hasStatus = false;  ///< The last argument gets what `CheckAccessFullyMapped` takes.
};

/// True also of those that gpulab refuses by name.
bool isIntrinsic(std::string_view name);
Names intrinsicNames();

/// These throw a located Error if the arguments do not fit, or if gpulab does not support the call.
Signature intrinsicSignature(const std::string& name, const std::vector<Expression>& arguments,
                             const Location& where, TypeTable& types);
/// `name` is `[]` for an Index. `typeArgument` is the T of `Load<T>`, or null.
Signature methodSignature(const Type& object, const std::string& name, const Type* typeArgument,
                          const std::vector<Expression>& arguments, const Location& where, TypeTable& types);

/// The value of an Intrinsic whose operands are all Constants, if it has one at compile time.
std::optional<std::vector<Number>> foldIntrinsic(const Expression& call);

/// The flags of `Barrier`: the memory that it orders, and how.
namespace barrier_flags {
constexpr std::uint32_t uavMemory = 1;
constexpr std::uint32_t groupSharedMemory = 2;
constexpr std::uint32_t nodeInputMemory = 4;
constexpr std::uint32_t nodeOutputMemory = 8;
constexpr std::uint32_t allMemory = 15;

constexpr std::uint32_t groupSync = 1;
constexpr std::uint32_t groupScope = 2;
constexpr std::uint32_t deviceScope = 4;
} // namespace barrier_flags

/// A built-in constant such as `GROUP_SYNC`.
std::optional<std::uint32_t> builtInConstant(std::string_view name);

} // namespace gpulab::hlsl
