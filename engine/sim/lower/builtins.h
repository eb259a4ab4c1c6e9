#pragma once

#include "sim/lower/accesses.h"
#include "sim/lower/operations.h"

namespace gpulab::sim {

/// A call of a function that the module only declares: one of OpenCL's, LLVM's, or those of gpulab's CUDA
/// headers. All go by OpenCL's names where it has one.
struct BuiltinCall {
    std::string name;
    bool isSigned = true; ///< The first argument, or what it points to.
    std::vector<TypedWords> arguments;
    const ir::Type& result;
    bool isResultUsed = true;
    std::vector<std::uint32_t> alignments; ///< By argument, or 0.

    const LaunchShape& shape;
    WordEmitter& emitter;
    Regions& regions;
    Accesses& accesses;
    Kernel& kernel;
    Program& program;

    Numbers numbers(std::size_t argument) const {
        return emitter.numbers(arguments.at(argument).words, *arguments[argument].type, isSigned);
    }
    Number number(std::size_t argument) const { return numbers(argument).at(0); }
    Words give(const Numbers& values) const { return emitter.words(values, result); }
};

/// Sets the name and the sign.
void readSymbol(std::string_view symbol, BuiltinCall& call);

// Each gives nothing for a function that is not of its kind.
std::optional<Words> lowerMaths(const BuiltinCall& call);
std::optional<Words> lowerVectorFunction(const BuiltinCall& call);
/// Indices, barriers, warps and atomics.
std::optional<Words> lowerThreadFunction(const BuiltinCall& call);
std::optional<Words> lowerImageFunction(const BuiltinCall& call);
std::optional<Words> lowerPrinting(const BuiltinCall& call);

/// One that `findLibraryFunction` knows. `b` counts only if it takes two.
Number callLibrary(std::string_view name, Number a, Number b);
/// The text of a string literal, or "".
std::string literalOf(Regions& regions, const Words& pointer);

} // namespace gpulab::sim
