#include "sim/decode/decoder.h"

namespace gpulab::sim {
namespace {

std::optional<Math> subgroupMathOf(spv::Op op) {
    switch (op) {
    case spv::OpGroupNonUniformIAdd:
    case spv::OpGroupNonUniformFAdd: return Math::Add;
    case spv::OpGroupNonUniformIMul:
    case spv::OpGroupNonUniformFMul: return Math::Multiply;
    case spv::OpGroupNonUniformSMin:
    case spv::OpGroupNonUniformUMin:
    case spv::OpGroupNonUniformFMin: return Math::Min;
    case spv::OpGroupNonUniformSMax:
    case spv::OpGroupNonUniformUMax:
    case spv::OpGroupNonUniformFMax: return Math::Max;
    case spv::OpGroupNonUniformBitwiseAnd:
    case spv::OpGroupNonUniformLogicalAnd: return Math::And;
    case spv::OpGroupNonUniformBitwiseOr:
    case spv::OpGroupNonUniformLogicalOr: return Math::Or;
    case spv::OpGroupNonUniformBitwiseXor:
    case spv::OpGroupNonUniformLogicalXor: return Math::Xor;
    default: return std::nullopt;
    }
}

/// The ARB extensions' instructions have no scope before their operands.
std::size_t firstOperand(spv::Op op) {
    return op >= spv::OpSubgroupBallotKHR && op <= spv::OpSubgroupReadInvocationKHR ? 0 : 1;
}

} // namespace

Number Decoder::shuffle(Number value, Number lane) {
    const Reg to = emitter_.allocate(value.wide() ? 2 : 1);
    for (int word = 0; word <= value.wide(); ++word)
        emitter_.emit({.op = Op::Shuffle, .to = to + word, .a = value.reg + word, .b = lane.reg});
    return {&emitter_, to, value.type};
}

bool Decoder::decodeSubgroup(const Statement& statement) {
    const std::size_t at = firstOperand(statement.op);
    if (const std::optional<Math> math = subgroupMathOf(statement.op)) {
        const std::uint32_t kind = statement[1];
        if (kind > spv::GroupOperationClusteredReduce)
            throw NotSupported("partitioned subgroup operations");
        const Op op = kind == spv::GroupOperationInclusiveScan   ? Op::InclusiveScan
                      : kind == spv::GroupOperationExclusiveScan ? Op::ExclusiveScan
                                                                 : Op::Reduce;
        const std::uint32_t cluster = kind == spv::GroupOperationClusteredReduce ? literal(statement[3]) : 0;
        map(statement, 2, 1, [&](const Numbers& x) { return emitter_.fold(op, *math, x[0], cluster); });
        return true;
    }
    const auto own = [&] { return emitter_.builtIn(BuiltIn::SubgroupLane); };
    const auto first = [&] { return emitter_.fold(Op::Reduce, Math::Min, own()); };
    const auto given = [&] { return number(statement[at + 1]).as(Scalar::U32); };
    const auto readFrom = [&](Number lane) {
        map(statement, at, 1, [&](const Numbers& x) { return shuffle(x[0], lane); });
    };
    switch (statement.op) {
    case spv::OpGroupNonUniformElect: define(statement, {equal(own(), first())}); break;
    case spv::OpGroupNonUniformAll:
    case spv::OpSubgroupAllKHR:
        define(statement, {emitter_.fold(Op::Reduce, Math::And, number(statement[at]))});
        break;
    case spv::OpGroupNonUniformAny:
    case spv::OpSubgroupAnyKHR:
        define(statement, {emitter_.fold(Op::Reduce, Math::Or, number(statement[at]))});
        break;
    case spv::OpGroupNonUniformAllEqual:
    case spv::OpSubgroupAllEqualKHR: {
        const Number leader = first();
        Number same = emitter_.constant(Scalar::Bool, 1);
        for (const Number& part : numbers(statement[at]))
            same = same & equal(part, shuffle(part, leader));
        define(statement, {emitter_.fold(Op::Reduce, Math::And, same)});
        break;
    }
    case spv::OpGroupNonUniformBroadcastFirst:
    case spv::OpSubgroupFirstInvocationKHR: readFrom(first()); break;
    case spv::OpGroupNonUniformBroadcast:
    case spv::OpGroupNonUniformShuffle:
    case spv::OpSubgroupReadInvocationKHR: readFrom(given()); break;
    case spv::OpGroupNonUniformShuffleXor: readFrom(own() ^ given()); break;
    case spv::OpGroupNonUniformShuffleUp: readFrom(own() - given()); break;
    case spv::OpGroupNonUniformShuffleDown: readFrom(own() + given()); break;
    case spv::OpGroupNonUniformQuadBroadcast: readFrom((own() & integer(~3U)) + given()); break;
    case spv::OpGroupNonUniformQuadSwap: readFrom(own() ^ (given() + integer(1))); break;
    default: return false;
    }
    return true;
}

bool Decoder::decodeBallot(const Statement& statement) {
    constexpr int maskWords = 4;
    // Bits beyond the subgroup's size do not count.
    const auto wordOf = [&](Id ballot, int word) {
        return numbers(ballot).at(word) & (emitter_.builtIn(BuiltIn::LessMask, word) |
                                           emitter_.builtIn(BuiltIn::GreaterOrEqualMask, word));
    };
    const auto bitOf = [&](Id ballot, Number index) {
        Number word = integer(0);
        for (int i = 0; i < maskWords; ++i)
            word = select(equal(index >> integer(5), integer(i)), numbers(ballot).at(i), word);
        return (word >> index) & integer(1);
    };
    Numbers result;
    switch (statement.op) {
    case spv::OpGroupNonUniformBallot:
    case spv::OpSubgroupBallotKHR:
        for (int word = 0; word < maskWords; ++word)
            result.push_back(emitter_.fold(Op::Reduce, Math::Or,
                                           select(number(statement[firstOperand(statement.op)]),
                                                  emitter_.builtIn(BuiltIn::EqualMask, word), integer(0))));
        break;
    case spv::OpGroupNonUniformInverseBallot:
        result = {bitOf(statement[1], emitter_.builtIn(BuiltIn::SubgroupLane))};
        break;
    case spv::OpGroupNonUniformBallotBitExtract: result = {bitOf(statement[1], number(statement[2]))}; break;
    case spv::OpGroupNonUniformBallotBitCount:
        result = {integer(0)};
        for (int word = 0; word < maskWords; ++word) {
            Number bits = wordOf(statement[2], word);
            if (statement[1] != spv::GroupOperationReduce)
                bits = bits & emitter_.builtIn(statement[1] == spv::GroupOperationInclusiveScan
                                                   ? BuiltIn::LessOrEqualMask
                                                   : BuiltIn::LessMask,
                                               word);
            result[0] = result[0] + apply(Math::BitCount, bits);
        }
        break;
    case spv::OpGroupNonUniformBallotFindLSB:
    case spv::OpGroupNonUniformBallotFindMSB:
        result = {integer(~0U)};
        for (int i = 0; i < maskWords; ++i) {
            const bool lowest = statement.op == spv::OpGroupNonUniformBallotFindLSB;
            const int word = lowest ? maskWords - 1 - i : i;
            const Number bits = wordOf(statement[1], word);
            const Number found =
                apply(lowest ? Math::LowestBit : Math::HighestBit, bits) + integer(32 * word);
            result[0] = select(equal(bits, integer(0)), result[0], found);
        }
        break;
    default: return false;
    }
    define(statement, result);
    return true;
}

} // namespace gpulab::sim
