// The Lowerer's part for blocks, jumps and the values that meet at them.
#include "sim/lower/lowerer.h"

namespace gpulab::sim {
namespace {

/// Labels that no block has.
constexpr const char* returnLabel = " return";
std::string latchOf(const std::string& head) {
    return " repeat " + head;
}

} // namespace

void Lowerer::lowerBlocks() {
    Call& call = *call_;
    for (const auto& [block, endsLoop] : orderBlocks(call.function)) {
        call.labels[endsLoop ? latchOf(block->label) : block->label] = emitter_.here();
        call.block = block;
        // With one jump back, threads that `continue` wait for the others.
        if (const auto loop = call.loops.find(block->label); endsLoop)
            emitter_.emit({.op = Op::Jump,
                           .silent = true,
                           .detail = call.labels.at(block->label),
                           .loop = loop == call.loops.end() ? noSite : loop->second});
        else
            for (const ir::Value& instruction : block->code)
                lower(instruction);
    }
    call.labels[returnLabel] = emitter_.here();
    for (const auto& [pc, side, label] : call.jumps)
        program_.code[pc].*side = call.labels.at(label);
}

void Lowerer::aim(Pc jump, Pc Instruction::*side, const std::string& label) {
    call_->jumps.emplace_back(jump, side, call_->labels.contains(label) ? latchOf(label) : label);
}

void Lowerer::contribute(const void* key, const Words& to, const Words& from) {
    const Words words = emitter_.settled(from);
    emitter_.copyWords(to, words);
    for (std::size_t i = 0; i < words.size(); ++i)
        facts_.noteStore(facts_.idOf(call_->id, key), static_cast<std::int64_t>(i), words[i],
                         emitter_.known(words[i]) == 0U);
}

Words Lowerer::merged(const void* key, Words words) {
    for (std::size_t i = 0; i < words.size(); ++i)
        words[i].pointee = facts_.noteLoad(facts_.idOf(call_->id, key), static_cast<std::int64_t>(i));
    return words;
}

void Lowerer::feedPhis(const std::string& label) {
    for (const ir::Value& phi : std::ranges::find(call_->function.blocks, label, &ir::Block::label)->code) {
        if (!phi.is("phi"))
            return;
        Words& input = call_->phis[&phi];
        if (input.empty())
            input = emitter_.fresh(piecesOf(*phi.type).size());
        for (std::size_t i = 0; i + 1 < phi.operands.size(); i += 2)
            if (phi.operands[i + 1].name == call_->block->label)
                contribute(&phi, input, wordsOf(phi.operands[i]));
    }
}

bool Lowerer::lowerControl(const ir::Value& instruction) {
    const std::vector<ir::Value>& operands = instruction.operands;
    const auto jump = [&](const std::string& label) {
        aim(emitter_.emit({.op = Op::Jump, .silent = true}), &Instruction::detail, label);
    };
    for (const ir::Value& operand : operands)
        if (operand.type && operand.type->kind == ir::Type::Kind::Label && !instruction.is("phi")) {
            feedPhis(operand.name);
            for (const ir::NodeId item : module_.node(instruction.detail).items())
                if (module_.node(item).kind == "DILocation" && call_->labels.contains(operand.name))
                    call_->loops.try_emplace(operand.name, call_->map.siteOf(item));
        }
    if (instruction.is("br") && operands.size() == 1) {
        jump(operands[0].name);
    } else if (instruction.is("br")) {
        const Pc branch = emitter_.emit({.op = Op::Branch, .a = wordsOf(operands[0])[0].reg});
        aim(branch, &Instruction::detail, operands[1].name);
        aim(branch, &Instruction::otherwise, operands[2].name);
    } else if (instruction.is("switch")) {
        const auto numberOf = [&](const ir::Value& value) {
            return emitter_.numbers(wordsOf(value), *value.type)[0];
        };
        for (std::size_t i = 2; i + 1 < operands.size(); i += 2) {
            const Reg matches = equal(numberOf(operands[0]), numberOf(operands[i])).reg;
            aim(emitter_.emit({.op = Op::Branch, .a = matches, .otherwise = emitter_.here() + 1}),
                &Instruction::detail, operands[i + 1].name);
        }
        jump(operands[1].name);
    } else if (instruction.is("phi")) {
        const Words result = emitter_.fresh(call_->phis.at(&instruction).size());
        emitter_.copyWords(result, call_->phis.at(&instruction));
        call_->values[instruction.result] = merged(&instruction, result);
    } else if (instruction.is("ret") || instruction.is("unreachable")) {
        if (!operands.empty())
            contribute(&call_->function, call_->result, wordsOf(operands[0]));
        jump(returnLabel);
    } else {
        return false;
    }
    return true;
}

} // namespace gpulab::sim
