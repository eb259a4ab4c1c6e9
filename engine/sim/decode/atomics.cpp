#include "sim/decode/decoder.h"

namespace gpulab::sim {
namespace {

std::optional<Math> atomicMathOf(spv::Op op) {
    switch (op) {
    case spv::OpAtomicIAdd:
    case spv::OpAtomicFAddEXT: return Math::Add;
    case spv::OpAtomicSMin:
    case spv::OpAtomicUMin:
    case spv::OpAtomicFMinEXT: return Math::Min;
    case spv::OpAtomicSMax:
    case spv::OpAtomicUMax:
    case spv::OpAtomicFMaxEXT: return Math::Max;
    case spv::OpAtomicAnd: return Math::And;
    case spv::OpAtomicOr: return Math::Or;
    case spv::OpAtomicXor: return Math::Xor;
    default: return std::nullopt;
    }
}

} // namespace

bool Decoder::decodeAtomic(const Statement& statement) {
    const spv::Op op = statement.op;
    const std::optional<Math> math = atomicMathOf(op);
    const bool compares = op == spv::OpAtomicCompareExchange;
    if (!math && !compares && op != spv::OpAtomicExchange && op != spv::OpAtomicLoad &&
        op != spv::OpAtomicStore)
        return false;

    const Pointer& target = pointer(statement[0]);
    if (module_.isNarrow(statement.type))
        throw NotSupported("atomics on 16-bit numbers");
    const Scalar type = module_.scalarOf(statement.type != 0 ? statement.type : module_.typeOf(statement[3]));
    const bool isRead = statement.result != 0 && module_.componentsUsed(statement.result) != 0;
    Instruction atomic{.wideOperands = sizeOf(type) == 8,
                       .compares = compares,
                       .adds = op == spv::OpAtomicIAdd && sizeOf(type) == 4,
                       .polls = isRead ? Polls::Atomics : Polls::Nothing};
    if (op == spv::OpAtomicLoad) {
        atomic.combine = [](std::uint64_t old, std::uint64_t) { return old; };
        atomic.a = emitter_.constant(type, 0).reg;
    } else {
        atomic.combine =
            math ? findCombine(*math, type) : [](std::uint64_t, std::uint64_t given) { return given; };
        atomic.a = number(statement[compares ? 4 : 3]).reg;
        atomic.b = number(statement.operands.back()).reg;
    }
    if (target.space == Space::Image) {
        atomic.op = Op::ImageAtomic;
        atomic.detail = static_cast<std::uint32_t>(program_.texels.size());
        program_.texels.push_back(texelOf(target, AccessKind::Atomic, target.texel));
    } else if (target.space == Space::Buffer || target.space == Space::Shared) {
        atomic.op = Op::Atomic;
        atomic.detail = addressOf(target, AccessKind::Atomic);
    } else {
        throw NotSupported(
            fmt::format("an atomic on '{}', which is neither a buffer nor shared", target.name));
    }
    const Number old = emitter_.emitFor(type, atomic);
    if (op != spv::OpAtomicStore)
        define(statement, {old});
    return true;
}

} // namespace gpulab::sim
