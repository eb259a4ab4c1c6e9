#include "sim/optimise/code.h"

namespace gpulab::sim {

RegRange Code::arrayOf(const Instruction& instruction) const {
    if (instruction.op != Op::Load && instruction.op != Op::Store)
        return {};
    const Address& address = program.addresses[instruction.detail];
    if (kernel.objects[address.object].space != Space::Local)
        return {};
    return {address.base + static_cast<Reg>(address.offset / 4),
            address.base + static_cast<Reg>(address.furthest() / 4)};
}

void Code::remove(const std::vector<bool>& gone) {
    rewrite([&](Pc pc, std::vector<Instruction>& fresh) {
        if (!gone[pc])
            fresh.push_back(code[pc]);
    });
}

std::vector<Code::Block> Code::blocks() const {
    std::vector<bool> isTarget(code.size());
    for (const Instruction& each : code)
        if (isJump(each))
            isTarget[each.detail] = isTarget[each.otherwise] = true;
    std::vector<Block> found;
    for (Pc pc = 0; pc < code.size(); ++pc)
        if (pc == 0 || isTarget[pc] || isJump(code[pc - 1]))
            found.push_back({pc, pc + 1});
        else
            ++found.back().end;
    return found;
}

Instruction copyOf(Reg to, Reg from, SiteId site) {
    return {.copies = true, .to = to, .a = from, .site = site, .operation = copyOperation()};
}

} // namespace gpulab::sim
