#include "sim/decode/decoder.h"

namespace gpulab::sim {
namespace {

/// SPIR-V takes an integer's sign from the instruction, not from the type.
enum class Sign { Kept, Signed, Unsigned };

struct Binary {
    spv::Op op;
    Math math;
    Sign sign = Sign::Kept;
    bool swapped = false;
    const char* name = "an operation";
};

constexpr Binary binaries[] = {
    {spv::OpIAdd, Math::Add},
    {spv::OpISub, Math::Subtract},
    {spv::OpIMul, Math::Multiply},
    {spv::OpUDiv, Math::Divide, Sign::Unsigned},
    {spv::OpSDiv, Math::Divide, Sign::Signed},
    {spv::OpUMod, Math::Modulo, Sign::Unsigned},
    {spv::OpSMod, Math::Modulo, Sign::Signed},
    {spv::OpFAdd, Math::Add, Sign::Kept, false, "+"},
    {spv::OpFSub, Math::Subtract, Sign::Kept, false, "-"},
    {spv::OpFMul, Math::Multiply, Sign::Kept, false, "*"},
    {spv::OpVectorTimesScalar, Math::Multiply, Sign::Kept, false, "*"},
    {spv::OpMatrixTimesScalar, Math::Multiply, Sign::Kept, false, "*"},
    {spv::OpFDiv, Math::Divide, Sign::Kept, false, "/"},
    {spv::OpFMod, Math::Modulo, Sign::Kept, false, "mod"},
    {spv::OpBitwiseAnd, Math::And},
    {spv::OpBitwiseOr, Math::Or},
    {spv::OpBitwiseXor, Math::Xor},
    {spv::OpLogicalAnd, Math::And},
    {spv::OpLogicalOr, Math::Or},
    {spv::OpLogicalEqual, Math::Equal},
    {spv::OpLogicalNotEqual, Math::NotEqual},
    {spv::OpIEqual, Math::Equal},
    {spv::OpINotEqual, Math::NotEqual},
    {spv::OpULessThan, Math::Less, Sign::Unsigned},
    {spv::OpSLessThan, Math::Less, Sign::Signed},
    {spv::OpUGreaterThan, Math::Less, Sign::Unsigned, true},
    {spv::OpSGreaterThan, Math::Less, Sign::Signed, true},
    {spv::OpULessThanEqual, Math::LessOrEqual, Sign::Unsigned},
    {spv::OpSLessThanEqual, Math::LessOrEqual, Sign::Signed},
    {spv::OpUGreaterThanEqual, Math::LessOrEqual, Sign::Unsigned, true},
    {spv::OpSGreaterThanEqual, Math::LessOrEqual, Sign::Signed, true},
    {spv::OpFOrdEqual, Math::Equal},
    {spv::OpFUnordNotEqual, Math::NotEqual},
    {spv::OpFOrdLessThan, Math::Less},
    {spv::OpFOrdGreaterThan, Math::Less, Sign::Kept, true},
    {spv::OpFOrdLessThanEqual, Math::LessOrEqual},
    {spv::OpFOrdGreaterThanEqual, Math::LessOrEqual, Sign::Kept, true},
};

/// The lowest `count` bits, for counts from 0 to the whole width.
Number lowBits(Number like, Number count) {
    const Number zero = like.withSign(false).like(0);
    return select(equal(count, count.like(0)), zero, zero.like(-1) >> -count);
}

/// Every `stride`th number from `first` on.
Numbers slice(const Numbers& matrix, std::size_t first, std::size_t stride, std::size_t count) {
    Numbers part;
    for (std::size_t i = 0; i < count; ++i)
        part.push_back(matrix.at(first + i * stride));
    return part;
}

/// Both go by columns, and `inner` is the length that they share.
Numbers product(const Numbers& left, const Numbers& right, std::size_t inner) {
    const std::size_t rows = left.size() / inner;
    Numbers result;
    for (std::size_t column = 0; column < right.size() / inner; ++column)
        for (std::size_t row = 0; row < rows; ++row)
            result.push_back(dot(slice(left, row, rows, inner), slice(right, column * inner, 1, inner)));
    return result;
}

} // namespace

bool Decoder::decodeArithmetic(const Statement& statement) {
    if (const auto* binary = std::ranges::find(binaries, statement.op, &Binary::op);
        binary != std::end(binaries)) {
        emitter_.operationName = binary->name;
        map(statement, 0, 2, [&](const Numbers& x) {
            const Number first = x[binary->swapped];
            return apply(binary->math,
                         binary->sign == Sign::Kept ? first : first.withSign(binary->sign == Sign::Signed),
                         x[!binary->swapped]);
        });
        return true;
    }
    const auto unary = [&](auto function) {
        map(statement, 0, 1, [&](const Numbers& x) { return function(x[0]); });
    };
    const auto resultType = [&] { return module_.scalarOf(statement.type); };
    switch (statement.op) {
    case spv::OpSNegate:
    case spv::OpFNegate: unary([](Number x) { return -x; }); break;
    case spv::OpNot: unary([](Number x) { return x ^ x.like(-1); }); break;
    case spv::OpLogicalNot: unary([](Number x) { return x ^ x.like(1); }); break;
    case spv::OpIsNan: unary([](Number x) { return unequal(x, x); }); break;
    case spv::OpIsInf: unary([](Number x) { return apply(Math::IsInfinite, x); }); break;
    case spv::OpConvertFToU:
    case spv::OpConvertFToS:
    case spv::OpFConvert: unary([&](Number x) { return x.to(resultType()); }); break;
    case spv::OpConvertSToF:
    case spv::OpSConvert: unary([&](Number x) { return x.withSign(true).to(resultType()); }); break;
    case spv::OpConvertUToF:
    case spv::OpUConvert: unary([&](Number x) { return x.withSign(false).to(resultType()); }); break;
    case spv::OpFOrdNotEqual:
        map(statement, 0, 2, [](const Numbers& x) { return less(x[0], x[1]) | less(x[1], x[0]); });
        break;
    case spv::OpSelect:
        map(statement, 0, 3, [](const Numbers& x) { return select(x[0], x[1], x[2]); });
        break;
    case spv::OpAny:
    case spv::OpAll: {
        const Numbers parts = numbers(statement[0]);
        Number result = parts[0];
        for (const Number& part : std::span(parts).subspan(1))
            result = statement.op == spv::OpAny ? result | part : result & part;
        define(statement, {result});
        break;
    }
    default: return false;
    }
    return true;
}

bool Decoder::decodeBits(const Statement& statement) {
    const spv::Op op = statement.op;
    const auto each = [&](std::size_t operands, auto function) { map(statement, 0, operands, function); };
    // These give a struct of two vectors.
    const auto pairs = [&](auto function) {
        const Numbers a = numbers(statement[0]), b = numbers(statement[1]);
        Numbers result(2 * a.size());
        for (std::size_t i = 0; i < a.size(); ++i)
            std::tie(result[i], result[a.size() + i]) = function(a[i], b[i]);
        define(statement, result);
    };
    switch (op) {
    case spv::OpShiftLeftLogical: each(2, [](const Numbers& x) { return x[0] << x[1]; }); break;
    case spv::OpShiftRightLogical:
    case spv::OpShiftRightArithmetic:
        each(2, [&](const Numbers& x) { return x[0].withSign(op == spv::OpShiftRightArithmetic) >> x[1]; });
        break;
    case spv::OpBitReverse: each(1, [](const Numbers& x) { return apply(Math::ReverseBits, x[0]); }); break;
    case spv::OpBitCount:
        each(1, [&](const Numbers& x) {
            return apply(Math::BitCount, x[0]).to(module_.scalarOf(statement.type));
        });
        break;
    case spv::OpBitFieldInsert:
        each(4, [](const Numbers& x) {
            return x[0] ^ ((x[0] ^ (x[1] << x[2])) & (lowBits(x[0], x[3]) << x[2]));
        });
        break;
    case spv::OpBitFieldUExtract:
        each(3, [](const Numbers& x) { return (x[0].withSign(false) >> x[1]) & lowBits(x[0], x[2]); });
        break;
    case spv::OpBitFieldSExtract:
        // Shifts count modulo the width, so -n stands for the width less n.
        each(3, [](const Numbers& x) {
            return select(equal(x[2], x[2].like(0)), x[0].like(0),
                          (x[0].withSign(true) << -(x[1] + x[2])) >> -x[2]);
        });
        break;
    case spv::OpIAddCarry:
        pairs([](Number a, Number b) {
            const Number sum = a + b;
            return std::pair(sum, less(sum, a).to(a.type));
        });
        break;
    case spv::OpISubBorrow:
        pairs([](Number a, Number b) { return std::pair(a - b, less(a, b).to(a.type)); });
        break;
    case spv::OpUMulExtended:
    case spv::OpSMulExtended:
        pairs([&](Number a, Number b) {
            if (a.wide())
                throw NotSupported("an extended product of 64-bit numbers");
            const Scalar wide = op == spv::OpSMulExtended ? Scalar::I64 : Scalar::U64;
            const Number whole = a.to(wide) * b.to(wide);
            return std::pair(whole.as(a.type), Number{&emitter_, whole.reg + 1, a.type});
        });
        break;
    default: return false;
    }
    return true;
}

bool Decoder::decodeMatrix(const Statement& statement) {
    std::size_t inner = 1;
    switch (statement.op) {
    case spv::OpTranspose: {
        const Numbers matrix = numbers(statement[0]);
        const std::size_t rows = module_.lengthOf(statement.type);
        Numbers result;
        for (std::size_t row = 0; row < rows; ++row)
            std::ranges::copy(slice(matrix, row, rows, matrix.size() / rows), std::back_inserter(result));
        define(statement, result);
        return true;
    }
    case spv::OpOuterProduct: break;
    case spv::OpDot:
    case spv::OpVectorTimesMatrix:
    case spv::OpMatrixTimesVector:
    case spv::OpMatrixTimesMatrix: inner = module_.lengthOf(module_.typeOf(statement[0])); break;
    default: return false;
    }
    emitter_.operationName = statement.op == spv::OpDot ? "dot" : "*";
    define(statement, product(numbers(statement[0]), numbers(statement[1]), inner));
    return true;
}

} // namespace gpulab::sim
