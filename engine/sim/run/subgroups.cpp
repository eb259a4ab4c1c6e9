#include "sim/run/machine.h"

namespace gpulab::sim {

void Machine::fold(const Instruction& instruction) {
    const bool wide = instruction.wide;
    const std::uint32_t size = instruction.detail == mostThreads ? instruction.detail
                               : instruction.detail > 0 ? std::min(instruction.detail, dispatch_.subgroupSize)
                                                        : dispatch_.subgroupSize;
    for (Lanes rest = active(); !rest.empty();) {
        const Lanes members(rest.begin(), std::ranges::upper_bound(rest, rest.front() | (size - 1)));
        rest = rest.subspan(members.size());
        std::uint64_t total = number(instruction.b, members.front(), wide);
        for (const Lane lane : members) {
            const std::uint64_t own = number(instruction.a, lane, wide), before = total;
            total = lane == members.front() ? own : instruction.combine(total, own);
            setNumber(instruction.to, lane, wide, instruction.op == Op::ExclusiveScan ? before : total);
        }
        if (instruction.op == Op::Reduce)
            for (const Lane lane : members)
                setNumber(instruction.to, lane, wide, total);
    }
}

void Machine::shuffle(const Instruction& instruction) {
    // What an absent lane gives is undefined. We make it 0.
    std::uint32_t* const offered = scratch(1);
    std::fill_n(offered, stride_, 0);
    assign(offered, lanes(), [from = row(instruction.a)](std::size_t lane) { return from[lane]; });
    const std::size_t size = dispatch_.subgroupSize;
    forEachLane(lanes(), [=, this, to = row(instruction.to), wanted = row(instruction.b)](std::size_t lane) {
        const std::size_t source = (lane & ~(size - 1)) + wanted[lane];
        to[lane] = wanted[lane] < size && source < stride_ ? offered[source] : 0;
    });
}

} // namespace gpulab::sim
