#include "sim/decode/unused_words.h"

#include "sim/decode/emitter.h"

#include <unordered_map>

namespace gpulab::sim {
namespace {

/// The registers that an instruction needs whether or not its own result is used.
Regs neededBy(const Instruction& instruction, const Kernel& kernel, const Program& program) {
    Regs needed = program.inputsOf(instruction);
    if (instruction.op == Op::Load)
        if (const Address& address = program.addresses[instruction.detail];
            kernel.objects[address.object].space == Space::Local)
            std::ranges::copy(rangeOf(address.base, kernel.objects[address.object].layout.size / 4),
                              std::back_inserter(needed));
    return needed;
}

/// By register, from the lowest. It ignores the order of the code, and so errs towards use.
std::vector<bool> usedRegisters(const Kernel& kernel, const Program& program) {
    std::unordered_multimap<Reg, Reg> copiedFrom;
    std::vector<bool> used(program.endReg - program.lowestReg + 1);
    Regs open;
    const auto use = [&](Reg reg) {
        if (!used[reg - program.lowestReg])
            open.push_back(reg);
        used[reg - program.lowestReg] = true;
    };
    for (const Instruction& instruction : program.code) {
        if (instruction.copies) {
            copiedFrom.emplace(instruction.to, instruction.a);
            continue;
        }
        std::ranges::for_each(neededBy(instruction, kernel, program), use);
    }
    while (!open.empty()) {
        const auto [first, end] = copiedFrom.equal_range(open.back());
        open.pop_back();
        std::for_each(first, end, [&](const auto& copy) { use(copy.second); });
    }
    return used;
}

} // namespace

void markUnusedWords(const Kernel& kernel, Program& program) {
    const std::vector<bool> used = usedRegisters(kernel, program);
    for (const Instruction& load : program.code) {
        if (load.op != Op::Load)
            continue;
        std::vector<Run>& runs = program.addresses[load.detail].runs;
        bool anyUsed = kernel.sites[load.site].generated;
        for (Run& run : runs)
            for (std::uint32_t word = 0; word < std::min(run.words, 64U); ++word)
                if (used[load.to + static_cast<Reg>(run.firstWord + word) - program.lowestReg])
                    anyUsed = true;
                else
                    run.unused |= std::uint64_t{1} << word;
        // A read that the user wrote and never uses at all is still a read.
        if (!anyUsed)
            for (Run& run : runs)
                run.unused = 0;
    }
}

} // namespace gpulab::sim
