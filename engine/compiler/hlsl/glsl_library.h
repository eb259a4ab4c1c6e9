#pragma once

#include "compiler/hlsl/program.h"

#include <set>

namespace gpulab::hlsl {

/// GLSL's name for a numeric type. An HLSL row is a GLSL column, so `float2x3` is `mat2x3` and `m[i]`
/// keeps its meaning. Only float matrices of two rows and columns or more are GLSL's own: any other
/// is an array of its rows, such as `ivec3[2]` or `float[4]`.
std::string glslTypeName(const Type& numeric);
/// Any value of the base, NaN and infinity included.
std::string glslLiteral(Base base, Number value);

/// Spells HLSL's operations on numeric types in GLSL, and collects the functions that this takes.
/// Operands come as GLSL text that is safe beside any operator. Each is evaluated exactly once.
class GlslLibrary {
public:
    explicit GlslLibrary(bool guards = true, bool flushesDenormals = false)
        : guards_(guards), flushesDenormals_(flushesDenormals) {}

    /// As `Target::guards`.
    bool guards() const { return guards_; }

    /// An operator's result carries no outer brackets, so the caller adds them where it needs them.
    /// `op` is `-`, `~` or `!`.
    std::string unary(const std::string& op, const Type& type, const std::string& operand);
    /// `type` is that of both operands. Comparisons work by component.
    std::string binary(const std::string& op, const Type& type, const std::string& left,
                       const std::string& right);
    std::string convert(const Type& from, const Type& to, const std::string& operand);
    /// Any Intrinsic but `Interlocked*` and the barriers, which depend on where the memory lies.
    /// An `out` operand comes as a plain variable of the type that the signature gave.
    std::string intrinsic(const Expression& call, const Names& operands);

    /// Cuts a result to its type's 16 bits, if it has so few.
    std::string narrowed(const Type& type, const std::string& text);
    /// What a typed store leaves in a texture of that format, where OpenGL would convert otherwise.
    std::string storable(const Type& texel, const std::string& format, const std::string& operand);

    /// Adds a function, unless one with this header is there. Their names all start with `hlsl_`.
    void define(const std::string& header, const std::string& body);
    void require(const std::string& extension) { extensions_.insert(extension); }
    const std::set<std::string>& extensions() const { return extensions_; }
    /// The functions that the results so far call.
    const std::string& definitions() const { return definitions_; }

private:
    bool guards_;
    bool flushesDenormals_;
    std::set<std::string> extensions_;
    std::string definitions_;
};

} // namespace gpulab::hlsl
