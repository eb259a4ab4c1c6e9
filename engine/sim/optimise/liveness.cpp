#include "sim/optimise/liveness.h"

#include <utility>

namespace gpulab::sim {
namespace {

/// Whether only its result matters.
bool isPure(const Instruction& instruction) {
    const Op op = instruction.op;
    return op <= Op::Declare || op == Op::Load || op == Op::ArrayLength || op == Op::ImageLoad ||
           op >= Op::ImageSize;
}

/// Makes the instruction that computed a copy's source write the copy's target, if nothing between minds.
bool retarget(Code& code, Pc blockStart, Pc copy) {
    constexpr Pc furthest = 64;
    const Reg from = code.code[copy].a, to = code.code[copy].to;
    for (Pc pc = copy; pc-- > blockStart && copy - pc < furthest;) {
        Instruction& each = code.code[pc];
        if (each.op <= Op::Divide && each.to == from && !each.wide) {
            each.to = to;
            return true;
        }
        bool minds = code.changedBy(each).has(from) || code.changedBy(each).has(to);
        code.forEachRead(each, [&](Reg reg) { minds |= reg == from || reg == to; });
        if (minds)
            return false;
    }
    return false;
}

} // namespace

Liveness::Liveness(const Code& code) : code_(code), blocks_(code.blocks()), before_(code.code.size()) {
    for (const Code::Block& block : blocks_)
        before_[block.first].resize((code.registerCount() + 63) / 64);
    for (bool changed = true; std::exchange(changed, false);)
        for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
            Set live = after(*block);
            for (Pc pc = block->end; pc-- > block->first;)
                if (!isDead(code.code[pc], live))
                    stepBack(code.code[pc], live);
            changed |= live != before_[block->first];
            before_[block->first] = std::move(live);
        }
}

Liveness::Set Liveness::after(const Code::Block& block) const {
    const Instruction& last = code_.code[block.end - 1];
    Set live = last.op == Op::End ? Set(before_[0].size()) : before_[isJump(last) ? last.detail : block.end];
    for (std::size_t i = 0; i < live.size() && last.op == Op::Branch; ++i)
        live[i] |= before_[last.otherwise][i];
    return live;
}

bool Liveness::isDead(const Instruction& instruction, const Set& after) const {
    bool used = !isPure(instruction);
    for (auto [reg, end] = code_.resultOf(instruction); reg < end && !used; ++reg)
        used = has(after, reg);
    return !used || (instruction.copies && instruction.to == instruction.a);
}

void Liveness::stepBack(const Instruction& instruction, Set& live) const {
    const auto bitOf = [&](Reg reg) { return std::uint64_t{1} << code_.slotOf(reg) % 64; };
    for (auto [reg, end] = code_.resultOf(instruction); reg < end; ++reg)
        live[code_.slotOf(reg) / 64] &= ~bitOf(reg);
    code_.forEachRead(instruction, [&](Reg reg) { live[code_.slotOf(reg) / 64] |= bitOf(reg); });
}

void removeDeadCode(Code& code) {
    const Liveness liveness(code);
    std::vector<bool> gone(code.code.size());
    for (const Code::Block& block : liveness.blocks()) {
        Liveness::Set live = liveness.after(block);
        for (Pc pc = block.end; pc-- > block.first;) {
            const Instruction& each = code.code[pc];
            gone[pc] = liveness.isDead(each, live) ||
                       (each.copies && !liveness.has(live, each.a) && retarget(code, block.first, pc));
            if (!gone[pc])
                liveness.stepBack(each, live);
        }
    }
    std::erase_if(code.program.globals, [&](const Preset& global) {
        return !liveness.has(liveness.before(liveness.blocks()[0]), global.reg);
    });
    code.remove(gone);
}

} // namespace gpulab::sim
