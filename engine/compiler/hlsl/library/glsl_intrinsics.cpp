#include "compiler/hlsl/library/spelling.h"

#include <cmath>

namespace gpulab::hlsl {
namespace {

using namespace library;

void requireSubgroups(GlslLibrary& library, const Form& form) {
    const auto uses = [&](std::initializer_list<std::string_view> words) {
        return std::ranges::any_of(
            words, [&](std::string_view word) { return form.text.find(word) != std::string_view::npos; });
    };
    library.require("GL_KHR_shader_subgroup_basic");
    if (uses({"subgroupAny", "subgroupAll"}))
        library.require("GL_KHR_shader_subgroup_vote");
    if (uses({"Ballot", "Broadcast"}))
        library.require("GL_KHR_shader_subgroup_ballot");
    if (uses({"Shuffle"}))
        library.require("GL_KHR_shader_subgroup_shuffle");
    if (uses({"Add(", "Mul(", "Min(", "Max(", "And(", "Or(", "pXor("}))
        library.require("GL_KHR_shader_subgroup_arithmetic");
}

bool isWaveIntrinsic(const std::string& name) {
    return name.starts_with("Wave") || name.starts_with("Quad");
}

bool isConstantTwo(const Expression& expression) {
    return expression.kind == Expression::Kind::Constant &&
           std::ranges::all_of(expression.value, [&](Number number) { return number.real == 2; });
}

/// An `out` operand has the signature's type, whatever the type of the lvalue behind it.
Shape shapeOfOut(const Form& form, Shape first) {
    return form.name == "asuint" ? first.with(Base::Uint) : first;
}

/// Whether an intrinsic computes with floats, and so takes a denormal for zero. The others only move bits.
bool flushesOperands(const std::string& name) {
    return !name.starts_with("Quad") && !name.starts_with("WaveRead") &&
           !isOneOf(name, {"abs", "asfloat", "asint", "asuint", "f32tof16", "isfinite", "isinf", "isnan",
                           "select", "transpose", "NonUniformResourceIndex"});
}

/// Whether normal operands can give a denormal.
bool flushesResult(const std::string& name) {
    return isOneOf(name, {"atan2",     "cross", "determinant", "dot",  "dot2add", "dst",     "exp",
                          "exp2",      "fmod",  "ldexp",       "lerp", "lit",     "mad",     "mul",
                          "normalize", "pow",   "radians",     "rcp",  "reflect", "refract", "smoothstep"});
}

bool mayBeDenormal(const Expression& operand) {
    if (operand.kind == Expression::Kind::Constant)
        return std::ranges::any_of(operand.value, [](Number number) {
            return std::fpclassify(static_cast<float>(number.real)) == FP_SUBNORMAL;
        });
    return operand.kind != Expression::Kind::Intrinsic || !flushesOperands(operand.name);
}

std::string flushed(GlslLibrary& library, const Operand& operand) {
    return operand.shape.base == Base::Float
               ? spell(library, *findForm("flush", Base::Float), operand.shape, {operand})
               : operand.text;
}

std::string spellMultiPrefix(GlslLibrary& library, const std::string& name, Result result,
                             const Operands& arguments) {
    const auto [identity, op] = name.ends_with("Sum")       ? std::pair{"0", "+"}
                                : name.ends_with("Product") ? std::pair{"1", "*"}
                                : name.ends_with("And")     ? std::pair{"-1", "&"}
                                                        : std::pair{"0", name.ends_with("Xor") ? "^" : "|"};
    const Form& pattern = *findForm("WaveMultiPrefix", arguments[0].shape.base);
    requireSubgroups(library, pattern);
    return spell(
        library,
        {name, "", replaceAll(replaceAll(std::string(pattern.text), "IDENTITY", identity), "OPERATOR", op)},
        result, arguments);
}

std::string spellIntrinsic(GlslLibrary& library, const std::string& name, Result result, Operands arguments) {
    if (isWaveIntrinsic(name) && !arguments.empty() && isInteger64(arguments[0].shape.base))
        library.require("GL_EXT_shader_subgroup_extended_types_int64");
    if (name.starts_with("WaveMultiPrefix") && !name.ends_with("Bits"))
        return spellMultiPrefix(library, name, result, arguments);
    if (name.starts_with("unpack_") && name.ends_with("16"))
        return spellIntrinsic(library, replaceAll(name, "16", "32"), result, arguments);
    if (result)
        if (auto glsl = spellAlgebra(library, name, *result, arguments))
            return *glsl;
    const Form* form = findForm(name, arguments.empty() ? Base::Uint : arguments.front().shape.base);
    if (!form) {
        const Names placeholders{"@0", "@0, @1", "@0, @1, @2"};
        const std::string text = fmt::format("{}({})", name, placeholders.at(arguments.size() - 1));
        return spell(library, {name, "", text}, result, arguments);
    }
    if (isWaveIntrinsic(name))
        requireSubgroups(library, *form);
    for (auto i = static_cast<std::size_t>(form->firstOut); i < arguments.size(); ++i)
        arguments[i].shape = shapeOfOut(*form, arguments.front().shape);
    return spell(library, *form, result, arguments);
}

/// Those that look at the bits, where the upper 16 would count. Nothing for any other.
std::optional<std::string> spellOn16Bits(GlslLibrary& library, const std::string& name, Shape result,
                                         Operand operand) {
    if (!isOneOf(name, {"asfloat16", "asint16", "asuint16", "countbits", "reversebits"}))
        return std::nullopt;
    const Shape words = operand.shape.with(Base::Uint);
    operand = {words, operand.shape.base == Base::Float
                          ? spellIntrinsic(library, "half_bits", words, {operand})
                          : spellIntrinsic(library, "narrow", words,
                                           {{words, spellConversion(library, operand, words)}})};
    if (name == "asfloat16" || name == "countbits")
        return spellIntrinsic(library, name == "countbits" ? name : "f16tof32", result, {operand});
    if (name == "reversebits")
        operand.text = spell(library, {name, "", "(bitfieldReverse(@0) >> 16)"}, words, {operand});
    return spellConversion(library, operand, result);
}

} // namespace

std::string GlslLibrary::intrinsic(const Expression& call, const Names& operands) {
    const std::string& name = call.name;
    const bool flushes = !flushesDenormals_ && flushesOperands(name);
    const std::size_t inputs = isOneOf(name, {"sincos", "modf", "frexp"}) ? 1 : operands.size();
    Operands arguments;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        Operand& argument =
            arguments.emplace_back(Operand{Shape::of(*call.operands.at(i).type), operands[i]});
        // A compiler folds constants without flushing, whatever its device does.
        const bool isConstant = call.operands[i].kind == Expression::Kind::Constant;
        if ((flushes || (isConstant && flushesOperands(name))) && i < inputs &&
            mayBeDenormal(call.operands[i]))
            argument.text = flushed(*this, argument);
    }
    const Result result = call.type->isNumeric() ? Result(Shape::of(*call.type)) : std::nullopt;
    if (result && !operands.empty() && holds16Bits(*call.operands[0].type))
        if (const auto glsl = spellOn16Bits(*this, name, *result, arguments[0]))
            return narrowed(*call.type, *glsl);
    // DXC multiplies here, so programs count on the square of a negative number.
    const std::string glsl = name == "pow" && isConstantTwo(call.operands[1])
                                 ? spellIntrinsic(*this, "square", result, {arguments[0]})
                                 : spellIntrinsic(*this, name, result, arguments);
    return narrowed(*call.type,
                    flushes && result && flushesResult(name) ? flushed(*this, {*result, glsl}) : glsl);
}

std::string GlslLibrary::storable(const Type& texel, const std::string& format, const std::string& operand) {
    const Shape shape = Shape::of(texel);
    if (format.find("32") != std::string::npos)
        return operand;
    if (shape.base == Base::Float)
        return spellIntrinsic(*this, format.ends_with("16f") ? "to_half" : "saturate", shape,
                              {{shape, operand}});
    const int bits = format.find("16") != std::string::npos ? 16 : 8;
    return shape.base == Base::Uint
               ? fmt::format("min({}, {}u)", operand, (1 << bits) - 1)
               : fmt::format("clamp({}, {}, {})", operand, -(1 << (bits - 1)), (1 << (bits - 1)) - 1);
}

} // namespace gpulab::hlsl
