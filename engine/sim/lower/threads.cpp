// The built-in functions through which threads know of each other.
#include "sim/lower/builtins.h"
#include "sim/run/lane_mask.h"

namespace gpulab::sim {
namespace {

Number groupSide(const BuiltinCall& call, int axis) {
    return call.emitter.number(call.accesses.load({call.regions.addressOfGroupSize(), 4}, {{4U * axis}})[0]);
}

std::optional<Number> indexAlong(const BuiltinCall& call, std::string_view name, int axis) {
    WordEmitter& emitter = call.emitter;
    if (isOneOf(name, {"tid", "get_local_id"}))
        return emitter.builtIn(BuiltIn::LocalId, axis);
    if (isOneOf(name, {"ctaid", "get_group_id"}))
        return emitter.builtIn(BuiltIn::GroupId, axis);
    if (isOneOf(name, {"ntid", "get_local_size"}))
        return groupSide(call, axis);
    if (isOneOf(name, {"nctaid", "get_num_groups"}))
        return emitter.builtIn(BuiltIn::GroupCount, axis);
    if (name == "get_global_id")
        return emitter.builtIn(BuiltIn::GlobalId, axis);
    if (name == "get_global_size")
        return emitter.builtIn(BuiltIn::GroupCount, axis) * groupSide(call, axis);
    return name == "get_global_offset" ? std::optional(emitter.integer(0)) : std::nullopt;
}

std::optional<Words> threadIndex(const BuiltinCall& call) {
    WordEmitter& emitter = call.emitter;
    if (const Names parts = split(call.name, '.'); call.name.starts_with("nvvm.read.ptx.sreg.")) {
        if (parts[4].starts_with("clock"))
            throw NotSupported("clock(), since it counts no cycles; 'gpulab profile' predicts times");
        const std::optional<Number> index = parts[4] == "laneid"
                                                ? emitter.builtIn(BuiltIn::SubgroupLane)
                                                : indexAlong(call, parts[4], parts.back()[0] - 'x');
        return index ? std::optional(call.give({*index})) : std::nullopt;
    }
    if (call.name == "get_work_dim")
        return call.give({emitter.integer(call.shape.axes)});
    if (!call.name.starts_with("get_") || call.arguments.size() != 1)
        return std::nullopt;
    const std::optional<std::uint32_t> wanted = emitter.known(call.arguments[0].words[0]);
    Number index = emitter.integer(call.name.ends_with("size") || call.name.ends_with("groups") ? 1 : 0);
    for (std::uint32_t axis = 0; axis < 3; ++axis) {
        if (wanted && wanted != axis)
            continue;
        const std::optional<Number> own = indexAlong(call, call.name, static_cast<int>(axis));
        if (!own)
            return std::nullopt;
        index = wanted ? *own : select(equal(call.number(0), emitter.integer(axis)), *own, index);
    }
    return Words{{index.reg}, {emitter.integer(0).reg}};
}

void emitBarrier(const BuiltinCall& call, Barrier barrier, Reg mask = 0) {
    barrier.site = call.emitter.site;
    call.emitter.emit(
        {.op = Op::Barrier, .a = mask, .detail = static_cast<std::uint32_t>(call.program.barriers.size())});
    call.program.barriers.push_back(barrier);
}

constexpr Barrier blockBarrier{.waits = true, .shared = true, .buffers = true};

bool lowerBarrier(const BuiltinCall& call) {
    const std::string& name = call.name;
    if (name.starts_with("nvvm.barrier")) {
        emitBarrier(call, blockBarrier);
    } else if (name.starts_with("nvvm.membar")) {
        emitBarrier(
            call,
            {.scope = name.ends_with("cta") ? Scope::Group : Scope::Device, .shared = true, .buffers = true});
    } else if (name == "barrier" || name.ends_with("mem_fence")) {
        constexpr std::uint32_t local = 1, global = 2;
        const std::uint32_t flags =
            call.emitter.known(call.arguments.at(0).words[0]).value_or(local | global);
        emitBarrier(call, {.waits = name == "barrier",
                           .scope = name != "barrier" && (flags & global) != 0 ? Scope::Device : Scope::Group,
                           .shared = (flags & local) != 0,
                           .buffers = (flags & global) != 0});
    } else {
        return false;
    }
    return true;
}

std::optional<Numbers> warpFunction(const BuiltinCall& call) {
    WordEmitter& emitter = call.emitter;
    const std::string& name = call.name;
    if (name == "activemask")
        return Numbers{emitter.fold(Op::Reduce, Math::Or, emitter.builtIn(BuiltIn::EqualMask))};
    if (name == "count_in_group") {
        emitBarrier(call, blockBarrier);
        return Numbers{emitter.fold(
            Op::Reduce, Math::Add, unequal(call.number(0), emitter.integer(0)).as(Scalar::U32), mostThreads)};
    }
    if (call.kernel.language != Language::Cuda || !isOneOf(name, {"syncwarp", "shuffle", "ballot", "match"}))
        return std::nullopt;
    const Number mask = call.number(0);
    emitBarrier(call, {.waits = name == "syncwarp", .scope = Scope::Subgroup, .masked = true}, mask.reg);
    if (name == "syncwarp")
        return Numbers{};
    const Number value = call.number(1);
    const auto ballot = [&](Number holds) {
        return emitter.fold(Op::Reduce, Math::Or,
                            select(holds, emitter.builtIn(BuiltIn::EqualMask), emitter.integer(0))) &
               mask;
    };
    if (name == "ballot")
        return Numbers{ballot(value)};
    if (name == "shuffle")
        return Numbers{emitter.emitFor(
            Scalar::U32, {.op = Op::Shuffle, .needsSource = true, .a = value.reg, .b = call.number(2).reg})};
    Number same = ballot(emitter.integer(1));
    for (std::uint32_t bit = 0; bit < 32; ++bit) {
        const Number own = (value >> emitter.integer(bit)) & emitter.integer(1);
        same = same & (ballot(own) ^ (own - emitter.integer(1)));
    }
    return Numbers{same};
}

std::optional<Words> atomicFunction(const BuiltinCall& call) {
    if (!call.name.starts_with("atom_") && !call.name.starts_with("atomic_"))
        return std::nullopt;
    WordEmitter& emitter = call.emitter;
    const std::string kind = call.name.substr(call.name.find('_') + 1);
    const bool isFloat = call.result.kind == ir::Type::Kind::Float, isWide = call.result.bits == 64;
    const Scalar type =
        isFloat ? (isWide ? Scalar::F64 : Scalar::F32)
                : emitter.constant(isWide ? Scalar::U64 : Scalar::U32, 0).withSign(call.isSigned).type;
    Number operand = call.arguments.size() > 1 ? call.number(call.arguments.size() - 1)
                                               : emitter.constant(type, kind == "dec" ? ~0ULL : 1);
    operand = kind == "sub" ? -operand : operand;
    const std::map<std::string, Math> folds{{"add", Math::Add}, {"sub", Math::Add}, {"inc", Math::Add},
                                            {"dec", Math::Add}, {"min", Math::Min}, {"max", Math::Max},
                                            {"and", Math::And}, {"or", Math::Or},   {"xor", Math::Xor}};
    Instruction atomic{.op = Op::Atomic,
                       .wideOperands = isWide,
                       .compares = kind == "cmpxchg",
                       .polls = call.isResultUsed ? Polls::Atomics : Polls::Nothing,
                       .a = operand.reg,
                       .b = kind == "cmpxchg" ? call.number(1).reg : operand.reg};
    if (const auto fold = folds.find(kind); fold != folds.end()) {
        atomic.combine = findCombine(fold->second, type);
        atomic.adds = fold->second == Math::Add && !isFloat && !isWide;
    } else if (kind == "inc_wrap") {
        atomic.combine = [](std::uint64_t old, std::uint64_t last) { return old >= last ? 0 : old + 1; };
    } else if (kind == "dec_wrap") {
        atomic.combine = [](std::uint64_t old, std::uint64_t last) {
            return old == 0 || old > last ? last : old - 1;
        };
    } else if (kind == "xchg" || kind == "cmpxchg") {
        atomic.combine = [](std::uint64_t, std::uint64_t given) { return given; };
    } else {
        return std::nullopt;
    }
    return call.give({call.accesses.atomic(call.arguments[0].words, type, atomic)});
}

} // namespace

std::optional<Words> lowerThreadFunction(const BuiltinCall& call) {
    if (lowerBarrier(call) || call.name == "prefetch")
        return Words{};
    if (const std::optional<Numbers> result = warpFunction(call))
        return call.give(*result);
    const std::optional<Words> index = threadIndex(call);
    return index ? index : atomicFunction(call);
}

} // namespace gpulab::sim
