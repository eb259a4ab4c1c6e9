#include "sim/decode/decoder.h"

#include <spirv_cross/GLSL.std.450.h>

#include <cmath>
#include <numbers>

namespace gpulab::sim {
namespace {

using X = const Numbers&;

/// A function of GLSL.std.450 that goes number by number.
struct Function {
    GLSLstd450 code;
    const char* name;
    Number (*build)(X);
};

template <Math math>
Number direct(X x) {
    return x.size() == 1   ? apply(math, x[0])
           : x.size() == 2 ? apply(math, x[0], x[1])
                           : apply(math, x[0], x[1], x[2]);
}

template <Math math, bool sign>
Number ofIntegers(X x) {
    return apply(math, x[0].withSign(sign), x.back());
}

Number smoothStep(X x) {
    const Number t = clamp((x[2] - x[0]) / (x[1] - x[0]), x[0].like(0), x[0].like(1));
    return t * t * (t.like(3) - t.like(2) * t);
}

/// GPUs give NaN for a negative base, unless the compiler turns a constant power into products.
Number power(X x) {
    if (x[0].emitter->isConstant(x[1].reg))
        return apply(Math::Pow, x[0], x[1]);
    return select(less(x[0], x[0].like(0)), apply(Math::Sqrt, x[0]), apply(Math::Pow, x[0], x[1]));
}

constexpr Function functions[] = {
    {GLSLstd450Round, "round", direct<Math::Round>},
    {GLSLstd450RoundEven, "roundEven", direct<Math::Round>},
    {GLSLstd450Trunc, "trunc", direct<Math::Truncate>},
    {GLSLstd450FAbs, "abs", direct<Math::Abs>},
    {GLSLstd450SAbs, "abs", ofIntegers<Math::Abs, true>},
    {GLSLstd450FSign, "sign", direct<Math::Sign>},
    {GLSLstd450SSign, "sign", ofIntegers<Math::Sign, true>},
    {GLSLstd450Floor, "floor", direct<Math::Floor>},
    {GLSLstd450Ceil, "ceil", direct<Math::Ceil>},
    {GLSLstd450Fract, "fract", [](X x) { return x[0] - apply(Math::Floor, x[0]); }},
    {GLSLstd450Radians, "radians", [](X x) { return x[0] * x[0].like(std::numbers::pi / 180); }},
    {GLSLstd450Degrees, "degrees", [](X x) { return x[0] * x[0].like(180 / std::numbers::pi); }},
    {GLSLstd450Sin, "sin", direct<Math::Sin>},
    {GLSLstd450Cos, "cos", direct<Math::Cos>},
    {GLSLstd450Tan, "tan", direct<Math::Tan>},
    {GLSLstd450Asin, "asin", direct<Math::Asin>},
    {GLSLstd450Acos, "acos", direct<Math::Acos>},
    {GLSLstd450Atan, "atan", direct<Math::Atan>},
    {GLSLstd450Sinh, "sinh", direct<Math::Sinh>},
    {GLSLstd450Cosh, "cosh", direct<Math::Cosh>},
    {GLSLstd450Tanh, "tanh", direct<Math::Tanh>},
    {GLSLstd450Asinh, "asinh", direct<Math::Asinh>},
    {GLSLstd450Acosh, "acosh", direct<Math::Acosh>},
    {GLSLstd450Atanh, "atanh", direct<Math::Atanh>},
    {GLSLstd450Atan2, "atan", direct<Math::Atan2>},
    {GLSLstd450Pow, "pow", power},
    {GLSLstd450Exp, "exp", direct<Math::Exp>},
    {GLSLstd450Log, "log", direct<Math::Log>},
    {GLSLstd450Exp2, "exp2", direct<Math::Exp2>},
    {GLSLstd450Log2, "log2", direct<Math::Log2>},
    {GLSLstd450Sqrt, "sqrt", direct<Math::Sqrt>},
    {GLSLstd450InverseSqrt, "inversesqrt", [](X x) { return x[0].like(1) / apply(Math::Sqrt, x[0]); }},
    {GLSLstd450FMin, "min", direct<Math::Min>},
    {GLSLstd450NMin, "min", direct<Math::Min>},
    {GLSLstd450UMin, "min", ofIntegers<Math::Min, false>},
    {GLSLstd450SMin, "min", ofIntegers<Math::Min, true>},
    {GLSLstd450FMax, "max", direct<Math::Max>},
    {GLSLstd450NMax, "max", direct<Math::Max>},
    {GLSLstd450UMax, "max", ofIntegers<Math::Max, false>},
    {GLSLstd450SMax, "max", ofIntegers<Math::Max, true>},
    {GLSLstd450FClamp, "clamp", [](X x) { return clamp(x[0], x[1], x[2]); }},
    {GLSLstd450NClamp, "clamp", [](X x) { return clamp(x[0], x[1], x[2]); }},
    {GLSLstd450UClamp, "clamp", [](X x) { return clamp(x[0].withSign(false), x[1], x[2]); }},
    {GLSLstd450SClamp, "clamp", [](X x) { return clamp(x[0].withSign(true), x[1], x[2]); }},
    {GLSLstd450FMix, "mix", [](X x) { return x[0] * (x[2].like(1) - x[2]) + x[1] * x[2]; }},
    {GLSLstd450Step, "step", [](X x) { return select(less(x[1], x[0]), x[0].like(0), x[0].like(1)); }},
    {GLSLstd450SmoothStep, "smoothstep", smoothStep},
    {GLSLstd450Fma, "fma", direct<Math::Fma>},
    {GLSLstd450Ldexp, "ldexp", [](X x) { return apply(Math::Scale, x[0], x[1].to(x[0].type)); }},
    {GLSLstd450FindILsb, "findLSB", ofIntegers<Math::LowestBit, true>},
    {GLSLstd450FindSMsb, "findMSB", ofIntegers<Math::HighestBit, true>},
    {GLSLstd450FindUMsb, "findMSB", ofIntegers<Math::HighestBit, false>},
};

Numbers scaled(X vector, Number factor) {
    Numbers result;
    for (const Number& part : vector)
        result.push_back(part * factor);
    return result;
}

Numbers difference(X a, X b) {
    Numbers result;
    for (std::size_t i = 0; i < a.size(); ++i)
        result.push_back(a[i] - b.at(i));
    return result;
}

Number length(X vector) {
    return vector.size() == 1 ? apply(Math::Abs, vector[0]) : apply(Math::Sqrt, dot(vector, vector));
}

Number determinant(X matrix, std::size_t side);

Number cofactor(X matrix, std::size_t side, std::size_t column, std::size_t row) {
    Numbers rest;
    for (std::size_t i = 0; i < matrix.size(); ++i)
        if (i / side != column && i % side != row)
            rest.push_back(matrix[i]);
    const Number value = determinant(rest, side - 1);
    return (column + row) % 2 == 0 ? value : -value;
}

Number determinant(X matrix, std::size_t side) {
    if (side == 1)
        return matrix[0];
    Numbers cofactors;
    for (std::size_t row = 0; row < side; ++row)
        cofactors.push_back(cofactor(matrix, side, 0, row));
    return dot(cofactors, matrix);
}

Numbers inverse(X matrix, std::size_t side) {
    Numbers adjugate;
    for (std::size_t i = 0; i < matrix.size(); ++i)
        adjugate.push_back(cofactor(matrix, side, i % side, i / side));
    return scaled(adjugate, matrix[0].like(1) / determinant(matrix, side));
}

Numbers refract(X incident, X normal, Number eta) {
    const Number one = eta.like(1), zero = eta.like(0), cosine = dot(normal, incident);
    const Number k = one - eta * eta * (one - cosine * cosine);
    Numbers result = difference(scaled(incident, eta),
                                scaled(normal, eta * cosine + apply(Math::Sqrt, apply(Math::Max, k, zero))));
    for (Number& part : result)
        part = select(less(k, zero), zero, part);
    return result;
}

struct Packing {
    GLSLstd450 pack, unpack;
    std::uint32_t bits;
    double unit; ///< 0 for half floats.
    bool sign;
};

constexpr Packing packings[] = {
    {GLSLstd450PackSnorm4x8, GLSLstd450UnpackSnorm4x8, 8, 127, true},
    {GLSLstd450PackUnorm4x8, GLSLstd450UnpackUnorm4x8, 8, 255, false},
    {GLSLstd450PackSnorm2x16, GLSLstd450UnpackSnorm2x16, 16, 32767, true},
    {GLSLstd450PackUnorm2x16, GLSLstd450UnpackUnorm2x16, 16, 65535, false},
    {GLSLstd450PackHalf2x16, GLSLstd450UnpackHalf2x16, 16, 0, false},
};

Number pack(const Packing& packing, X parts) {
    Number word = parts[0].as(Scalar::U32).like(0);
    const Number mask = word.like((1 << packing.bits) - 1);
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Number x = parts[i];
        const Number field = packing.unit == 0
                                 ? apply(Math::ToHalf, x).as(Scalar::U32)
                                 : apply(Math::Round, clamp(x, x.like(packing.sign ? -1 : 0), x.like(1)) *
                                                          x.like(packing.unit))
                                       .to(Scalar::I32);
        word = word | (field & mask) << word.like(static_cast<double>(i * packing.bits));
    }
    return word;
}

Numbers unpack(const Packing& packing, Number word) {
    Numbers parts;
    for (std::uint32_t end = packing.bits; end <= 32; end += packing.bits) {
        const Number field =
            word.withSign(packing.sign) << word.like(32 - end) >> word.like(32 - packing.bits);
        if (packing.unit == 0) {
            parts.push_back(apply(Math::FromHalf, field.as(Scalar::F32)));
            continue;
        }
        const Number x = field.to(Scalar::F32);
        parts.push_back(apply(Math::Max, x / x.like(packing.unit), x.like(-1)));
    }
    return parts;
}

} // namespace

void Decoder::decodeStandard(const Statement& statement) {
    if (const std::string set = module_.text(statement[0]); set != "GLSL.std.450")
        throw NotSupported(fmt::format("the functions of {}", set));
    const auto code = static_cast<GLSLstd450>(statement[1]);
    if (const auto* function = std::ranges::find(functions, code, &Function::code);
        function != std::end(functions)) {
        emitter_.operationName = function->name;
        return map(statement, 2, statement.operands.size() - 2,
                   [&](X x) { return function->build(x).to(module_.scalarOf(statement.type)); });
    }
    if (!decodeInterpolation(statement) && !decodeGeometric(statement) && !decodePacking(statement))
        throw NotSupported(fmt::format("function {} of GLSL.std.450", statement[1]));
}

bool Decoder::decodeGeometric(const Statement& statement) {
    const Numbers a = numbers(statement[2]);
    const auto operand = [&](std::size_t index) { return numbers(statement[2 + index]); };
    const std::size_t side = module_.lengthOf(module_.typeOf(statement[2]));
    const auto give = [&](const char* name, const auto& build) {
        emitter_.operationName = name;
        define(statement, Numbers{build()});
        return true;
    };
    switch (statement[1]) {
    case GLSLstd450Length: return give("length", [&] { return length(a); });
    case GLSLstd450Distance: return give("distance", [&] { return length(difference(a, operand(1))); });
    case GLSLstd450Normalize: return give("normalize", [&] { return scaled(a, a[0].like(1) / length(a)); });
    case GLSLstd450Determinant: return give("determinant", [&] { return determinant(a, side); });
    case GLSLstd450MatrixInverse: return give("inverse", [&] { return inverse(a, side); });
    case GLSLstd450Refract:
        return give("refract", [&] { return refract(a, operand(1), operand(2)[0].to(a[0].type)); });
    case GLSLstd450Cross:
        return give("cross", [&, b = operand(1)] {
            return Numbers{a[1] * b[2] - b[1] * a[2], a[2] * b[0] - b[2] * a[0], a[0] * b[1] - b[0] * a[1]};
        });
    case GLSLstd450Reflect:
        return give("reflect",
                    [&, b = operand(1)] { return difference(a, scaled(b, a[0].like(2) * dot(a, b))); });
    case GLSLstd450FaceForward:
        return give("faceforward", [&] {
            return scaled(
                a, select(less(dot(operand(2), operand(1)), a[0].like(0)), a[0].like(1), a[0].like(-1)));
        });
    default: return false;
    }
}

bool Decoder::decodePacking(const Statement& statement) {
    const std::uint32_t code = statement[1];
    const Numbers x = numbers(statement[2]);
    for (const Packing& packing : packings)
        if (code == packing.pack || code == packing.unpack) {
            define(statement, code == packing.pack ? Numbers{pack(packing, x)} : unpack(packing, x[0]));
            return true;
        }
    if (code == GLSLstd450PackDouble2x32 || code == GLSLstd450UnpackDouble2x32)
        return decodeComposite(
            {spv::OpBitcast, statement.type, statement.result, statement.operands.subspan(2)});

    const bool splitsWhole = code == GLSLstd450Modf || code == GLSLstd450ModfStruct;
    if (!splitsWhole && code != GLSLstd450Frexp && code != GLSLstd450FrexpStruct)
        return false;
    emitter_.operationName = splitsWhole ? "modf" : "frexp";
    Numbers first, second;
    for (const Number& part : x) {
        second.push_back(splitsWhole ? apply(Math::Truncate, part)
                                     : apply(Math::Exponent, part).to(Scalar::I32));
        first.push_back(splitsWhole ? select(apply(Math::IsInfinite, part), part.like(0), part) -
                                          select(apply(Math::IsInfinite, part), part.like(0), second.back())
                                    : apply(Math::Mantissa, part));
    }
    if (code == GLSLstd450Modf || code == GLSLstd450Frexp)
        store(pointer(statement[3]), wordsOf(second));
    else
        first.insert(first.end(), second.begin(), second.end());
    define(statement, first);
    return true;
}

} // namespace gpulab::sim
