#include "base/limits.h"
#include "sim/decode/decoder.h"

#include <utility>

namespace gpulab::sim {

void Decoder::inlineCall(Id function, std::span<const Id> arguments, Reg result) {
    Call call{.function = function, .frame = static_cast<int>(program_.frames.size()), .result = result};
    if (call_) {
        call.depth = call_->depth + 1;
        call.caller = emitter_.site;
    }
    if (call.depth > limits::nesting)
        throw NotSupported(fmt::format("calls that are nested more than {} deep", limits::nesting));
    program_.frames.push_back({call_ ? call_->frame : -1, emitter_.here()});
    const std::span<const Statement> body = module_.body(function);
    for (std::size_t i = 0; i < arguments.size(); ++i)
        bindParameter(body[i], arguments[i]);
    Call* const outer = std::exchange(call_, &call);
    const Reg firstRegister = emitter_.top();
    for (const Statement& statement : body.subspan(arguments.size()))
        decode(statement);
    finishCall();
    emitter_.release(firstRegister);
    call_ = outer;
}

void Decoder::bindParameter(const Statement& parameter, Id argument) {
    VariableSlot slot{.name = module_.name(parameter.result)};
    if (module_.definition(parameter.type).op != spv::OpTypePointer) {
        slot.layout = localPointer(parameter.result, parameter.type, 0).layout;
        slot.words = values_.at(parameter.result) = words(argument);
    } else {
        Pointer target = pointer(argument);
        noteUse(target);
        if (target.space == Space::Local && target.address.indices.empty()) {
            target = localPointer(parameter.result, target.type,
                                  target.address.base + static_cast<Reg>(target.address.offset / 4));
            slot.layout = target.layout;
            slot.words = rangeOf(target.address.base, target.layout->size / 4);
        }
        pointers_[parameter.result] = std::move(target);
    }
    if (slot.layout && isUsersVariable(slot.name))
        program_.frames.back().variables.push_back(std::move(slot));
}

void Decoder::finishCall() {
    Call& call = *call_;
    call.labels[0] = emitter_.here();
    for (const auto& [pc, target, otherwise] : call.jumps) {
        program_.code[pc].detail = call.labels.at(target);
        if (otherwise != 0)
            program_.code[pc].otherwise = call.labels.at(otherwise);
    }

    // SPIR-V does not say where a variable is declared. We take the innermost construct that holds all uses.
    std::vector<VariableSlot>& variables = program_.frames[call.frame].variables;
    for (auto& [id, usage] : call.locals) {
        if (!usage.last || !isUsersVariable(usage.slot.name))
            continue;
        for (const Construct& construct : call.constructs) {
            const Pc after = call.labels.at(construct.after);
            const bool inside =
                call.labels.at(construct.first) < usage.slot.from || construct.loopLine == usage.firstLine;
            if (inside && *usage.last < after)
                usage.slot.to = std::min(usage.slot.to, after);
        }
        variables.push_back(std::move(usage.slot));
    }
    std::ranges::stable_sort(variables, {}, &VariableSlot::from);
}

Reg Decoder::phiInput(const Statement& phi) {
    const auto [entry, added] = call_->phis.try_emplace(phi.result);
    if (added)
        entry->second = emitter_.allocate(module_.wordsOf(phi.type));
    return entry->second;
}

void Decoder::feedPhis(Id target) {
    for (const Statement* phi = &module_.definition(target) + 1; phi->op == spv::OpPhi; ++phi)
        for (std::size_t i = 0; i + 1 < phi->operands.size(); i += 2)
            if ((*phi)[i + 1] == call_->block)
                emitter_.copy(phiInput(*phi), words((*phi)[i]));
}

void Decoder::jump(Id target) {
    if (target != 0)
        feedPhis(target);
    call_->jumps.emplace_back(emitter_.emit({.op = Op::Jump}), target, 0);
}

bool Decoder::decodeControl(const Statement& statement) {
    Call& call = *call_;
    emitter_.silent = !statement.lineIsOwn;
    switch (statement.op) {
    case spv::OpNop:
    case spv::OpNoLine: break;
    case spv::OpLabel: call.labels[call.block = statement.result] = emitter_.here(); break;
    case spv::OpLoopMerge: call.constructs.push_back({call.block, statement[0], statement.line}); break;
    case spv::OpSelectionMerge: {
        const Statement& branch = *(&statement + 1);
        if (branch.op == spv::OpBranchConditional)
            call.constructs.insert(call.constructs.end(),
                                   {{branch[1], branch[2]}, {branch[2], statement[0]}});
        break;
    }
    case spv::OpBranch: jump(statement[0]); break;
    case spv::OpBranchConditional:
        feedPhis(statement[1]);
        feedPhis(statement[2]);
        call.jumps.emplace_back(emitter_.emit({.op = Op::Branch, .a = number(statement[0]).reg}),
                                statement[1], statement[2]);
        break;
    case spv::OpSwitch: {
        const Number selector = number(statement[0]);
        const std::size_t step = selector.wide() ? 3 : 2;
        for (std::size_t i = 2; i < statement.operands.size(); i += step) {
            const std::uint64_t value =
                statement[i] | (selector.wide() ? std::uint64_t{statement[i + 1]} << 32 : 0);
            const Reg matches = equal(selector, emitter_.constant(selector.type, value)).reg;
            feedPhis(statement[i + step - 1]);
            call.jumps.emplace_back(
                emitter_.emit({.op = Op::Branch, .a = matches, .otherwise = emitter_.here() + 1}),
                statement[i + step - 1], 0);
        }
        jump(statement[1]);
        break;
    }
    case spv::OpPhi: {
        const std::uint32_t count = module_.wordsOf(statement.type);
        const Reg input = phiInput(statement), result = emitter_.allocate(count);
        emitter_.copy(result, rangeOf(input, count));
        define(statement, rangeOf(result, count));
        break;
    }
    case spv::OpReturnValue:
        emitter_.copy(call.result, words(statement[0]));
        jump(0);
        break;
    case spv::OpReturn:
    case spv::OpUnreachable: jump(0); break;
    case spv::OpFunctionCall: {
        const std::uint32_t count = module_.wordsOf(statement.type);
        const Reg result = emitter_.allocate(count);
        // This also makes a call without arguments a step of its own.
        emitter_.silent = false;
        emitter_.emit({.op = Op::Clear, .to = result, .detail = count});
        inlineCall(statement[0], statement.operands.subspan(1), result);
        define(statement, rangeOf(result, count));
        break;
    }
    case spv::OpControlBarrier:
    case spv::OpMemoryBarrier: decodeBarrier(statement); break;
    default: emitter_.silent = false; return false;
    }
    emitter_.silent = false;
    return true;
}

void Decoder::decodeBarrier(const Statement& statement) {
    const std::uint32_t scope = literal(statement[0]), semantics = literal(statement.operands.back());
    emitter_.silent = false;
    emitter_.emit({.op = Op::Barrier, .detail = static_cast<std::uint32_t>(program_.barriers.size())});
    program_.barriers.push_back({.site = emitter_.site,
                                 .waits = statement.op == spv::OpControlBarrier,
                                 .scope = scope == spv::ScopeSubgroup    ? Scope::Subgroup
                                          : scope == spv::ScopeWorkgroup ? Scope::Group
                                                                         : Scope::Device,
                                 .shared = (semantics & spv::MemorySemanticsWorkgroupMemoryMask) != 0,
                                 .buffers = (semantics & spv::MemorySemanticsUniformMemoryMask) != 0,
                                 .images = (semantics & spv::MemorySemanticsImageMemoryMask) != 0});
}

} // namespace gpulab::sim
