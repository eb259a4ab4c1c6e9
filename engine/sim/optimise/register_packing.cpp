#include "sim/optimise/liveness.h"

#include <queue>

namespace gpulab::sim {
namespace {

/// Registers that have to stay neighbours, and the code in which any of them is alive.
struct Bundle {
    RegRange regs;
    Pc first = ~Pc{0};
    Pc last = 0;
};

/// Of the registers above 0; the others are constants and globals.
std::vector<Bundle> findBundles(const Code& code) {
    const auto count = static_cast<std::size_t>(code.program.endReg) + 1;
    std::vector<Bundle> each(count);
    std::vector<bool> tiedToPrevious(count);
    const auto note = [&](Reg reg, Pc pc) {
        if (reg > 0)
            each[reg] = {{reg, reg + 1}, std::min(each[reg].first, pc), std::max(each[reg].last, pc)};
    };
    const auto tie = [&](RegRange regs, Pc pc) {
        for (Reg reg = std::max(regs.first, 1); reg < regs.end; ++reg) {
            note(reg, pc);
            tiedToPrevious[reg] = tiedToPrevious[reg] || reg > regs.first;
        }
    };
    for (Pc pc = 0; pc < code.code.size(); ++pc) {
        const Instruction& instruction = code.code[pc];
        code.forEachRead(instruction, [&](Reg reg) { note(reg, pc); });
        tie(code.resultOf(instruction), pc);
        tie(code.arrayOf(instruction), pc);
        for (const Reg operand : {instruction.a, instruction.b, instruction.c})
            if (instruction.wideOperands && operand > 0)
                tie({operand, operand + 2}, pc);
    }
    const Liveness liveness(code);
    const auto noteAll = [&](const Liveness::Set& live, Pc pc) {
        for (std::size_t word = 0; word < live.size(); ++word)
            for (std::uint64_t bits = live[word]; bits != 0; bits &= bits - 1)
                note(code.program.lowestReg + static_cast<Reg>(word * 64 + std::countr_zero(bits)), pc);
    };
    for (const Code::Block& block : liveness.blocks()) {
        noteAll(liveness.before(block), block.first);
        noteAll(liveness.after(block), block.end - 1);
    }

    std::vector<Bundle> bundles;
    for (std::size_t reg = 1; reg < count; ++reg)
        if (const Bundle& next = each[reg]; tiedToPrevious[reg])
            bundles.back() = {{bundles.back().regs.first, next.regs.end},
                              std::min(bundles.back().first, next.first),
                              std::max(bundles.back().last, next.last)};
        else if (next.regs.end != 0)
            bundles.push_back(next);
    return bundles;
}

} // namespace

void packRegisters(Code& code) {
    std::vector<Bundle> bundles = findBundles(code);
    std::ranges::stable_sort(bundles, {}, &Bundle::first);

    // A linear scan. What was freed last is still in the cache, so it is taken first.
    using Taken = std::tuple<Pc, Reg, Reg>; // Until when, where, and how many.
    std::priority_queue<Taken, std::vector<Taken>, std::greater<>> taken;
    std::map<Reg, Regs> freeBySize;
    Regs moved(code.program.endReg + 1);
    Reg end = 1;
    for (const Bundle& bundle : bundles) {
        for (; !taken.empty() && std::get<0>(taken.top()) < bundle.first; taken.pop())
            freeBySize[std::get<2>(taken.top())].push_back(std::get<1>(taken.top()));
        const Reg size = bundle.regs.end - bundle.regs.first;
        Regs& free = freeBySize[size];
        if (free.empty())
            free.push_back((end += size) - size);
        for (Reg i = 0; i < size; ++i)
            moved[bundle.regs.first + i] = free.back() + i;
        taken.emplace(bundle.last, free.back(), size);
        free.pop_back();
    }

    const auto move = [&](Reg& reg) { reg = reg > 0 ? moved[reg] : reg; };
    for (Instruction& each : code.code) {
        if (const Reg first = code.arrayOf(each).first; first > 0)
            code.program.addresses[each.detail].base += moved[first] - first;
        Program::forEachInput(code.program, each, move);
        move(each.to);
    }
    code.program.endReg = end;
}

} // namespace gpulab::sim
