#include "sim/check/swap_seeds.h"

#include "sim/run/program.h"

namespace gpulab::sim {
namespace {

struct LoopSpan {
    Pc first = 0;
    Pc last = 0;
};

std::optional<LoopSpan> innermostLoop(const Program& program, Pc pc) {
    for (Pc later = pc; later < program.code.size(); ++later)
        if (const Instruction& jump = program.code[later];
            (jump.op == Op::Jump || jump.op == Op::Branch) && jump.detail <= pc)
            return LoopSpan{jump.detail, later};
    return std::nullopt;
}

/// The registers that depend on one value, followed in the order of the code.
class Dependents {
public:
    Dependents(const Program& program, Reg source) : program_(program), regs_{source} {}

    /// Whether the instruction reads one of them for anything but to compute another.
    bool matterTo(const Instruction& instruction) {
        const bool reads =
            std::ranges::any_of(program_.inputsOf(instruction), [&](Reg reg) { return regs_.contains(reg); });
        const bool computes = instruction.op == Op::Compute || instruction.op == Op::Divide;
        if (reads && computes)
            regs_.insert(instruction.to);
        else
            regs_.erase(instruction.to);
        return reads && !computes;
    }

    void forget(Reg reg) { regs_.erase(reg); }

private:
    const Program& program_;
    std::set<Reg> regs_;
};

/// Whether the loop looks at the swap's result, to go round again.
bool retries(const Program& program, Pc swap, LoopSpan loop) {
    Dependents result(program, program.code[swap].to);
    const Pc length = loop.last + 1 - loop.first;
    for (Pc step = 1; step < length; ++step)
        if (const Instruction& next = program.code[loop.first + (swap - loop.first + step) % length];
            result.matterTo(next) && next.op == Op::Branch)
            return true;
    return false;
}

/// Whether a load's value serves the swap alone. Up to the loop's end it may also decide a branch, as in a
/// maximum that leaves early. What the loop assigns has been confirmed by the swap.
bool servesOnly(const Program& program, Pc load, Pc swap, LoopSpan loop) {
    Dependents seed(program, program.code[load].to);
    for (Pc pc = load + 1; pc < program.code.size(); ++pc) {
        const Instruction& next = program.code[pc];
        if (seed.matterTo(next) && pc != swap && (next.op != Op::Branch || pc > loop.last))
            return false;
        if (pc == loop.last)
            for (Pc inside = loop.first; inside < loop.last; ++inside)
                seed.forget(program.code[inside].to);
    }
    return true;
}

/// The object, and the part of the address that no index changes.
std::pair<ObjectId, std::uint32_t> targetOf(const Program& program, const Instruction& access) {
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
        if (instruction.copies || instruction.op == Op::Load || instruction.op == Op::ImageLoad)
            sources.emplace(instruction.to, &instruction);

    for (Pc pc = 0; pc < program.code.size(); ++pc) {
        const Instruction& swap = program.code[pc];
        const std::optional<LoopSpan> loop = swap.compares ? innermostLoop(program, pc) : std::nullopt;
        if (!loop || !retries(program, pc, *loop))
            continue;
        std::set<Reg> seen{swap.b};
        for (Regs open{swap.b}; !open.empty();) {
            const auto [first, end] = sources.equal_range(open.back());
            open.pop_back();
            for (const auto& [to, source] : std::ranges::subrange(first, end))
                if (source->op == Op::Compute && seen.insert(source->a).second)
                    open.push_back(source->a);
                else if (source->op != Op::Compute && targetOf(program, *source) == targetOf(program, swap) &&
                         servesOnly(program, static_cast<Pc>(source - program.code.data()), pc, *loop))
                    seeds.emplace(source->site, targetOf(program, swap).first);
        }
    }
    return seeds;
}

} // namespace gpulab::sim
