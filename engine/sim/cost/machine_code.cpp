#include "sim/cost/machine_code.h"

#include "sim/cost/prices.h"
#include "sim/optimise/liveness.h"

#include <bit>

namespace gpulab::sim {
namespace {

/// For addresses, predicates and loads in flight.
constexpr int spareRegisters = 6;

template <class Value>
std::uint32_t indexIn(std::vector<Value>& list, const Value& value) {
    const auto index = static_cast<std::uint32_t>(std::ranges::find(list, value) - list.begin());
    if (index == list.size())
        list.push_back(value);
    return index;
}

/// Sets `usedWords`, and gives the most values that are alive at once.
int followValues(const Kernel& kernel, Priced priced) {
    Program program = *kernel.program;
    const Code code(kernel, program);
    const Liveness liveness(code);
    // Constants take no register, and large arrays that an index reaches lie in memory.
    Liveness::Set counted(liveness.before(liveness.blocks()[0]).size());
    const auto bitOf = [&](Reg reg) { return std::uint64_t{1} << code.slotOf(reg) % 64; };
    for (const Instruction& each : code.code)
        for (auto [reg, end] = code.resultOf(each); reg < end; ++reg)
            counted[code.slotOf(reg) / 64] |= bitOf(reg);
    for (const Instruction& each : code.code)
        if (auto [reg, end] = code.arrayOf(each); end - reg > 16)
            for (; reg < end; ++reg)
                counted[code.slotOf(reg) / 64] &= ~bitOf(reg);

    int most = 0;
    for (const Code::Block& block : liveness.blocks()) {
        Liveness::Set live = liveness.after(block);
        for (Pc pc = block.end; pc-- > block.first;) {
            const RegRange result = code.resultOf(code.code[pc]);
            for (Reg word = 0; word < std::min(result.end - result.first, 64); ++word)
                priced[pc].usedWords |= std::uint64_t{liveness.has(live, result.first + word)} << word;
            int alive = 0;
            for (std::size_t i = 0; i < live.size(); ++i)
                alive += std::popcount(live[i] & counted[i]);
            most = std::max(most, alive);
            liveness.stepBack(code.code[pc], live);
        }
    }
    return most;
}

std::vector<Location> callsOf(const Kernel& kernel, SiteId site) {
    std::vector<Location> calls;
    for (; site != noSite; site = kernel.sites[site].caller)
        indexIn(calls, kernel.sites[site].where);
    return calls;
}

AccessKind kindOf(const Instruction& access) {
    return access.op == Op::Store || access.op == Op::ImageStore     ? AccessKind::Store
           : access.op == Op::Atomic || access.op == Op::ImageAtomic ? AccessKind::Atomic
                                                                     : AccessKind::Load;
}

} // namespace

MachineCode::MachineCode(const Kernel& decoded)
    : kernel(unrolled(decoded)), steering(findSteeringObjects(kernel)) {
    const DataFlow flow(kernel);
    std::vector<MachineInstruction> all(flow.nodes.size());
    registers = std::min(followValues(kernel, Priced(all).subspan(flow.codeStart)) + spareRegisters, 255);
    priceArithmetic(kernel, flow, all);
    priceAccesses(kernel, flow, all);
    priceBranches(kernel, flow, all);

    std::map<SiteId, std::uint32_t> lineOfSite;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const Instruction& each = *flow.nodes[i].code;
        const auto [known, isNew] = lineOfSite.try_emplace(each.site);
        if (isNew)
            known->second = indexIn(lines, callsOf(kernel, each.site));
        all[i].line = known->second;
        for (const DataFlow::Operand& operand : flow.nodes[i].operands)
            if (operand.reg != 0 && !flow.constantOf(operand))
                indexIn(all[i].inputs, operand.reg);
        all[i].results = kernel.program->resultWords(each);
        if (!all[i].pieces.empty())
            all[i].access = indexIn(accesses, {all[i].line, kernel.program->objectOf(each), kindOf(each)});
        hasBarriers |= all[i].work[Unit::Barrier] > 0;
    }
    prologue.assign(all.begin(), all.begin() + flow.codeStart);
    code.assign(all.begin() + flow.codeStart, all.end());
    for (const MemoryObject& object : kernel.objects)
        sharedBytes += object.space == Space::Shared ? object.layout.size : 0;
}

} // namespace gpulab::sim
