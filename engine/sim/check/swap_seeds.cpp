#include "sim/check/swap_seeds.h"

#include "sim/run/program.h"

namespace gpulab::sim {
namespace {

bool isInLoop(const Program& program, Pc pc) {
    return std::any_of(program.code.begin() + pc, program.code.end(), [&](const Instruction& later) {
        return (later.op == Op::Jump || later.op == Op::Branch) && later.detail <= pc;
    });
}

/// The object, and the part of the address that no index changes.
std::pair<ObjectId, std::uint32_t> placeOf(const Program& program, const Instruction& access) {
    if (access.op == Op::ImageLoad || access.op == Op::ImageAtomic)
        return {program.texels[access.detail].object, 0};
    const Address& address = program.addresses[access.detail];
    return {address.object, address.offset};
}

} // namespace

SwapSeeds swapSeedsOf(const Kernel& kernel) {
    const Program& program = *kernel.program;
    SwapSeeds seeds;
    if (std::ranges::none_of(program.code, &Instruction::compares))
        return seeds;
    std::multimap<Reg, const Instruction*> sources;
    for (const Instruction& instruction : program.code)
        if (instruction.operation == copyWord || instruction.op == Op::Load ||
            instruction.op == Op::ImageLoad)
            sources.emplace(instruction.to, &instruction);

    for (Pc pc = 0; pc < program.code.size(); ++pc) {
        const Instruction& swap = program.code[pc];
        if (!swap.compares || !isInLoop(program, pc))
            continue;
        std::set<Reg> seen{swap.b};
        for (Regs open{swap.b}; !open.empty();) {
            const auto [first, end] = sources.equal_range(open.back());
            open.pop_back();
            for (const auto& [to, source] : std::ranges::subrange(first, end))
                if (source->op == Op::Compute && seen.insert(source->a).second)
                    open.push_back(source->a);
                else if (source->op != Op::Compute && placeOf(program, *source) == placeOf(program, swap))
                    seeds.emplace(source->site, placeOf(program, swap).first);
        }
    }
    return seeds;
}

} // namespace gpulab::sim
