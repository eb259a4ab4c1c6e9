// The built-in functions that work number by number.
#include "sim/lower/builtins.h"

#include <numbers>

namespace gpulab::sim {
namespace {

/// One component's arguments.
struct Arguments {
    Number a, b, c;
    std::uint32_t bits = 32; ///< Of the first, which narrow integers have lost by now.
};

struct Formula {
    const char* name;
    Number (*of)(const Arguments&);
};

bool isFloating(Number x) {
    return !isInteger(x.type);
}

Number unsignedOf(Number x) {
    return x.withSign(false);
}

Number magnitude(Number x) {
    return apply(Math::Abs, x);
}

Number signBit(Number x) {
    return less(x.withSign(true), x.withSign(true).like(0));
}

Number withSignOf(Number x, Number sign) {
    return select(signBit(sign), -magnitude(x), magnitude(x));
}

Number extreme(const Arguments& x, bool isHighest) {
    const bool sign = isSigned(x.a.type);
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - x.bits + sign);
    return x.a.emitter->constant(x.a.type, isHighest ? highest : sign ? ~highest : 0);
}

/// Does the arithmetic in 64 bits, and clamps it to the first argument's type.
Number saturated(const Arguments& x, Number (*exact)(Number, Number, Number)) {
    if (x.bits == 64)
        throw NotSupported("this saturating function on 64-bit integers");
    const Scalar wide = isSigned(x.a.type) ? Scalar::I64 : Scalar::U64;
    return clamp(exact(x.a.to(wide), x.b.to(wide), x.c.to(wide)), extreme(x, false).to(wide),
                 extreme(x, true).to(wide))
        .as(x.a.type);
}

Number highHalf(const Arguments& x) {
    if (x.bits < 64) {
        const Number whole = x.a.to(isSigned(x.a.type) ? Scalar::I64 : Scalar::U64) *
                             x.b.to(isSigned(x.a.type) ? Scalar::I64 : Scalar::U64);
        return (whole >> whole.like(x.bits)).as(x.a.type);
    }
    const Number a = unsignedOf(x.a), b = unsignedOf(x.b), half = a.like(32), mask = a.like(0xffffffff);
    const Number middle = (a >> half) * (b & mask) + (((a & mask) * (b & mask)) >> half);
    const Number high =
        (a >> half) * (b >> half) + (middle >> half) + (((a & mask) * (b >> half) + (middle & mask)) >> half);
    return isSigned(x.a.type) ? high - select(signBit(a), b, a.like(0)) - select(signBit(b), a, a.like(0))
                              : high;
}

Number ownBits(const Arguments& x) {
    return x.bits < 32 ? unsignedOf(x.a) & unsignedOf(x.a).like((1U << x.bits) - 1) : unsignedOf(x.a);
}

/// The high half of `high:low` once it has moved left.
Number funnel(Number high, Number low, Number by, std::uint32_t bits) {
    const Number count = unsignedOf(by) & high.like(bits - 1);
    return (high << count) | ((low >> high.like(1)) >> (high.like(bits - 1) - count));
}

Number rounded(Number x) {
    const Number whole = apply(Math::Truncate, x);
    return select(less(magnitude(x - whole), x.like(0.5)), whole, whole + withSignOf(x.like(1), x));
}

Number neighbour(Number x, Number towards) {
    const Number bits = unsignedOf(x), one = bits.like(1);
    const Number next =
        select(equal(less(x, towards), less(x.like(0), x)), bits + one, bits - one).as(x.type);
    const Number first = withSignOf(one.as(x.type), towards);
    return select(less(x, towards) | less(towards, x), select(equal(x, x.like(0)), first, next),
                  select(equal(x, x), towards, x));
}

Number mixed(Number a, Number b, Number share) {
    return apply(Math::Fma, b - a, share, a);
}

template <Math math>
Number unary(const Arguments& x) {
    return apply(math, x.a);
}

template <Math math>
Number binary(const Arguments& x) {
    return apply(math, x.a, x.b);
}

#define GPULAB_FORMULA(name, result)                                                                         \
    {                                                                                                        \
        name, [](const Arguments& x) -> Number { return result; }                                            \
    }
constexpr Formula formulas[] = {
    {"sqrt", unary<Math::Sqrt>},
    {"fabs", unary<Math::Abs>},
    {"abs", unary<Math::Abs>},
    {"floor", unary<Math::Floor>},
    {"ceil", unary<Math::Ceil>},
    {"trunc", unary<Math::Truncate>},
    {"rint", unary<Math::Round>},
    {"min", binary<Math::Min>},
    {"max", binary<Math::Max>},
    {"fmin", binary<Math::Min>},
    {"fmax", binary<Math::Max>},
    {"mul24", binary<Math::Multiply>},
    {"nvvm.add", binary<Math::Add>},
    {"nvvm.mul", binary<Math::Multiply>},
    {"scalb", binary<Math::Scale>},
    {"bitreverse", unary<Math::ReverseBits>},
    {"mul_hi", highHalf},
    {"native_sin", unary<Math::Sin>},
    {"native_cos", unary<Math::Cos>},
    {"native_tan", unary<Math::Tan>},
    {"native_exp", unary<Math::Exp>},
    {"native_exp2", unary<Math::Exp2>},
    {"native_log", unary<Math::Log>},
    {"native_log2", unary<Math::Log2>},
    {"native_sqrt", unary<Math::Sqrt>},
    {"native_powr", binary<Math::Pow>},
    {"native_divide", binary<Math::Divide>},
    {"isequal", binary<Math::Equal>},
    {"isnotequal", binary<Math::NotEqual>},
    {"isless", binary<Math::Less>},
    {"islessequal", binary<Math::LessOrEqual>},
    {"isinf", unary<Math::IsInfinite>},
    GPULAB_FORMULA("native_exp10", apply(Math::Exp2, x.a* x.a.like(std::numbers::ln10 / std::numbers::ln2))),
    GPULAB_FORMULA("native_log10", apply(Math::Log2, x.a) * x.a.like(std::numbers::ln2 / std::numbers::ln10)),
    GPULAB_FORMULA("native_recip", x.a.like(1) / x.a),
    GPULAB_FORMULA("native_rsqrt", x.a.like(1) / apply(Math::Sqrt, x.a)),
    GPULAB_FORMULA("rsqrt", x.a.like(1) / apply(Math::Sqrt, x.a)),
    GPULAB_FORMULA("fma", apply(Math::Fma, x.a, x.b, x.c)),
    GPULAB_FORMULA("mad", apply(Math::Fma, x.a, x.b, x.c)),
    GPULAB_FORMULA("mad24", x.a* x.b + x.c),
    GPULAB_FORMULA("round", rounded(x.a)),
    GPULAB_FORMULA("copysign", withSignOf(x.a, x.b)),
    GPULAB_FORMULA("nextafter", neighbour(x.a, x.b)),
    GPULAB_FORMULA("ldexp", apply(Math::Scale, x.a, x.b.to(x.a.type))),
    GPULAB_FORMULA("ilogb", callLibrary("logb", x.a, x.a).to(Scalar::I32)),
    GPULAB_FORMULA("pown", callLibrary("pow", x.a, x.b.to(x.a.type))),
    GPULAB_FORMULA("fdim", select(apply(Math::LessOrEqual, x.a, x.b), x.a.like(0), x.a - x.b)),
    GPULAB_FORMULA("maxmag", select(equal(magnitude(x.a), magnitude(x.b)), apply(Math::Max, x.a, x.b),
                                    select(less(magnitude(x.a), magnitude(x.b)), x.b, x.a))),
    GPULAB_FORMULA("minmag", select(equal(magnitude(x.a), magnitude(x.b)), apply(Math::Min, x.a, x.b),
                                    select(less(magnitude(x.a), magnitude(x.b)), x.a, x.b))),
    GPULAB_FORMULA("clamp", clamp(x.a, x.b, x.c)),
    GPULAB_FORMULA("mix", mixed(x.a, x.b, x.c)),
    GPULAB_FORMULA("step", select(less(x.b, x.a), x.a.like(0), x.a.like(1))),
    GPULAB_FORMULA("smoothstep", [](Number t) { return t * t * (t.like(3) - t.like(2) * t); }(
                                     clamp((x.c - x.a) / (x.b - x.a), x.a.like(0), x.a.like(1)))),
    GPULAB_FORMULA("sign", select(equal(x.a, x.a.like(0)), x.a, apply(Math::Sign, x.a))),
    GPULAB_FORMULA("degrees", x.a* x.a.like(180 / std::numbers::pi)),
    GPULAB_FORMULA("radians", x.a* x.a.like(std::numbers::pi / 180)),
    GPULAB_FORMULA("isgreater", less(x.b, x.a)),
    GPULAB_FORMULA("isgreaterequal", apply(Math::LessOrEqual, x.b, x.a)),
    GPULAB_FORMULA("islessgreater", less(x.a, x.b) | less(x.b, x.a)),
    GPULAB_FORMULA("isnan", unequal(x.a, x.a)),
    GPULAB_FORMULA("isfinite", less(magnitude(x.a), x.a.like(INFINITY))),
    GPULAB_FORMULA("isnormal",
                   less(magnitude(x.a), x.a.like(INFINITY)) &
                       apply(Math::LessOrEqual, x.a.like(x.a.wide() ? 0x1p-1022 : 0x1p-126), magnitude(x.a))),
    GPULAB_FORMULA("isordered", equal(x.a, x.a) & equal(x.b, x.b)),
    GPULAB_FORMULA("isunordered", unequal(x.a, x.a) | unequal(x.b, x.b)),
    GPULAB_FORMULA("signbit", signBit(x.a)),
    GPULAB_FORMULA("bitselect", unsignedOf(x.a) ^ ((unsignedOf(x.a) ^ x.b) & x.c)),
    GPULAB_FORMULA("abs_diff", apply(Math::Max, x.a, x.b) - apply(Math::Min, x.a, x.b)),
    GPULAB_FORMULA("hadd", (x.a & x.b) + ((x.a ^ x.b) >> x.a.like(1))),
    GPULAB_FORMULA("rhadd", (x.a | x.b) - ((x.a ^ x.b) >> x.a.like(1))),
    GPULAB_FORMULA("add_sat", saturated(x, [](Number a, Number b, Number) { return a + b; })),
    GPULAB_FORMULA("sub_sat", saturated(x,
                                        [](Number a, Number b, Number) {
                                            return isSigned(a.type) ? a - b : apply(Math::Max, a, b) - b;
                                        })),
    GPULAB_FORMULA("mad_sat", saturated(x, [](Number a, Number b, Number c) { return a * b + c; })),
    GPULAB_FORMULA("mad_hi", highHalf(x) + x.c),
    GPULAB_FORMULA("popcount", apply(Math::BitCount, ownBits(x))),
    GPULAB_FORMULA("clz", ownBits(x).like(x.bits - 1) - apply(Math::HighestBit, ownBits(x))),
    GPULAB_FORMULA("ctz", apply(Math::Min, apply(Math::LowestBit, ownBits(x)), ownBits(x).like(x.bits))),
    GPULAB_FORMULA("rotate", funnel(ownBits(x), ownBits(x), x.b, x.bits)),
    GPULAB_FORMULA("fshl", funnel(x.a, x.b, x.c, x.bits)),
    GPULAB_FORMULA("upsample",
                   [&](Number high) {
                       return (high << high.like(x.bits)) | ownBits({x.b, {}, {}, x.bits}).to(high.type);
                   }(x.a.to(isSigned(x.a.type) ? Scalar::I64 : Scalar::U64))),
    GPULAB_FORMULA("to_half", unsignedOf(apply(Math::ToHalf, x.a))),
    GPULAB_FORMULA("from_half", apply(Math::FromHalf, x.a.as(Scalar::F32))),
    GPULAB_FORMULA("expect", x.a)};

/// Those that store a second result through their last argument.
constexpr std::pair<Formula, Formula> pairedFormulas[] = {
    {GPULAB_FORMULA("sincos", callLibrary("sin", x.a, x.a)),
     GPULAB_FORMULA("", callLibrary("cos", x.a, x.a))},
    {GPULAB_FORMULA("fract", apply(Math::Min, x.a - apply(Math::Floor, x.a),
                                   x.a.like(x.a.wide() ? 1 - 0x1p-53 : 1 - 0x1p-24))),
     {"", unary<Math::Floor>}},
    {GPULAB_FORMULA("modf", x.a - apply(Math::Truncate, x.a)), {"", unary<Math::Truncate>}},
    {{"frexp", unary<Math::Mantissa>}, GPULAB_FORMULA("", apply(Math::Exponent, x.a).to(Scalar::I32))}};
#undef GPULAB_FORMULA

/// A scalar argument serves every component.
template <class Function>
Numbers eachComponent(const BuiltinCall& call, std::size_t arguments, Function function) {
    std::array<Numbers, 3> all;
    for (std::size_t i = 0; i < all.size(); ++i)
        all.at(i) = i < arguments ? call.numbers(i) : all[0];
    Numbers results;
    for (std::size_t i = 0; i < std::max({all[0].size(), all[1].size(), all[2].size()}); ++i)
        results.push_back(
            function(Arguments{all[0][i % all[0].size()], all[1][i % all[1].size()],
                               all[2][i % all[2].size()], call.arguments[0].type->scalar().bits}));
    return results;
}

/// `convert_uchar4_sat_rte`
Number converted(const BuiltinCall& call, const Arguments& x) {
    const ir::Type& to = call.result.scalar();
    const auto has = [&](const char* part) { return call.name.find(part) != std::string::npos; };
    if (to.kind == ir::Type::Kind::Float) {
        if (has("_rt") && !has("_rte"))
            throw NotSupported(call.name);
        return x.a.to(to.bits == 64 ? Scalar::F64 : Scalar::F32);
    }
    const bool sign = !has("convert_u");
    Number value = x.a;
    if (isFloating(value)) {
        value = apply(has("_rte")   ? Math::Round
                      : has("_rtp") ? Math::Ceil
                      : has("_rtn") ? Math::Floor
                                    : Math::Truncate,
                      value)
                    .to(to.bits == 64 ? (sign ? Scalar::I64 : Scalar::U64)
                        : sign        ? Scalar::I32
                                      : Scalar::U32);
    }
    if (!has("_sat"))
        return value;
    const std::uint32_t valueBits = to.bits - sign;
    if (isSigned(value.type) && (!sign || to.bits < 8 * sizeOf(value.type)))
        value = apply(Math::Max, value,
                      call.emitter.constant(value.type, sign ? ~std::uint64_t{0} << valueBits : 0));
    return valueBits < 8 * sizeOf(value.type) - isSigned(value.type)
               ? apply(Math::Min, value,
                       call.emitter.constant(value.type, (std::uint64_t{1} << valueBits) - 1))
               : value;
}

} // namespace

Number callLibrary(std::string_view name, Number a, Number b) {
    const LibraryFunction& function = *findLibraryFunction(name);
    a.emitter->operationName = function.name;
    // A card has these two in hardware, exact enough.
    if (!a.wide() && (name == "exp" || name == "exp2"))
        return apply(name == "exp" ? Math::Exp : Math::Exp2, a);
    const Reg second = function.operands == 2 ? b.to(a.type).reg : a.reg;
    return a.emitter->emitFor(a.type, {.wideOperands = a.wide(),
                                       .floatOperands = static_cast<std::uint8_t>(function.operands),
                                       .math = Math::Library,
                                       .type = a.type,
                                       .a = a.reg,
                                       .b = second,
                                       .c = second,
                                       .operation = a.wide() ? function.onDoubles : function.onFloats});
}

std::optional<Words> lowerMaths(const BuiltinCall& call) {
    const std::string name = call.name.starts_with("half_") ? "native_" + call.name.substr(5) : call.name;
    const std::size_t count = call.arguments.size();
    const bool isVector = call.result.kind == ir::Type::Kind::Vector;
    if (count == 0)
        return std::nullopt;
    if (const auto* formula = std::ranges::find(formulas, std::string_view(name), &Formula::name);
        formula != std::end(formulas)) {
        call.emitter.operationName = formula->name;
        return call.give(eachComponent(call, count, [&](const Arguments& x) {
            const Number result = formula->of(x);
            // True is 1 in a scalar, and all ones in a vector.
            return result.type == Scalar::Bool && isVector ? -result.as(Scalar::I32) : result;
        }));
    }
    for (const auto& [first, second] : pairedFormulas)
        if (name == first.name && count == 2) {
            const Numbers others = eachComponent(call, 1, second.of);
            const auto bytes = static_cast<std::uint32_t>(sizeOf(others[0].type));
            const ir::Type scalar{ir::Type::Kind::Integer, 8 * bytes, bytes};
            const ir::Type vector{
                .kind = ir::Type::Kind::Vector, .length = others.size(), .members = {&scalar}};
            call.accesses.store({call.arguments[1].words, bytes}, piecesOf(vector),
                                call.emitter.words(others, vector));
            return call.give(eachComponent(call, 1, first.of));
        }
    if (findLibraryFunction(name) && call.result.scalar().kind == ir::Type::Kind::Float)
        return call.give(
            eachComponent(call, count, [&](const Arguments& x) { return callLibrary(name, x.a, x.b); }));
    if (name.starts_with("convert_"))
        return call.give(eachComponent(call, 1, [&](const Arguments& x) { return converted(call, x); }));
    if (name == "select" && count == 3)
        return call.give(eachComponent(call, 3, [&](const Arguments& x) {
            const Number top = (x.c >> x.c.like(x.bits - 1)) & x.c.like(1);
            return select(unequal(isVector ? top : x.c, x.c.like(0)), x.b, x.a);
        }));
    return std::nullopt;
}

} // namespace gpulab::sim
