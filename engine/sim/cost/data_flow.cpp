#include "sim/cost/data_flow.h"

#include <algorithm>
#include <unordered_map>

namespace gpulab::sim {
namespace {

std::vector<Pc> targetsOf(const Instruction& each) {
    if (each.op == Op::Branch)
        return {each.detail, each.otherwise};
    return each.op == Op::Jump ? std::vector{each.detail} : std::vector<Pc>{};
}

} // namespace

DataFlow::DataFlow(const Kernel& kernel)
    : codeStart(static_cast<int>(kernel.program->prologue.size())), kernel_(kernel) {
    for (const auto* part : {&kernel.program->prologue, &kernel.program->code})
        for (const Instruction& each : *part)
            nodes.push_back({&each});
    findLoops();
    findDominance();
    findSources();
}

std::optional<std::uint32_t> DataFlow::constantOf(const Operand& operand) const {
    const auto& constants = kernel_.program->constants;
    const auto found = constants.find(operand.reg);
    return found != constants.end() ? std::optional(found->second) : std::nullopt;
}

void DataFlow::findLoops() {
    std::map<int, int> ends;
    for (int i = 0; i < std::ssize(nodes); ++i)
        for (const Pc target : targetsOf(*nodes[i].code))
            if (const int first = codeStart + static_cast<int>(target); first <= i)
                ends[first] = i;
    for (const auto& [first, last] : ends) {
        Loop loop{first, last, nodes[first].loop};
        if (loop.parent != none) {
            loop.depth = loops[loop.parent].depth + 1;
            loops[loop.parent].hasInnerLoop = true;
        }
        for (int i = first; i <= last; ++i) {
            nodes[i].loop = static_cast<int>(loops.size());
            for (std::uint32_t word = 0; word < kernel_.program->resultWords(*nodes[i].code); ++word)
                loop.changed.insert(nodes[i].code->to + static_cast<Reg>(word));
        }
        loops.push_back(std::move(loop));
    }
}

// The code stands in the order of the source, so only a jump from before an instruction can get round it.
void DataFlow::findDominance() {
    const int count = static_cast<int>(nodes.size());
    std::vector<int> earliestFrom(count, count), sure;
    std::vector<bool> startsBlock(count + 1);
    for (int i = count; i-- > 0;)
        for (const Pc target : targetsOf(*nodes[i].code)) {
            earliestFrom[codeStart + target] = i;
            startsBlock[codeStart + target] = startsBlock[i + 1] = true;
        }
    dominatesUntil_.assign(count, count);
    for (int i = 0, block = 0; i < count; ++i) {
        for (; !sure.empty() && sure.back() > earliestFrom[i]; sure.pop_back())
            dominatesUntil_[sure.back()] = i;
        sure.push_back(i);
        nodes[i].block = block += startsBlock[i];
    }
}

int DataFlow::levelOf(const Operand& operand, const Node& user) const {
    for (int at = user.loop; at != none; at = loops[at].parent)
        if (operand.source != none ? operand.source >= loops[at].first
                                   : loops[at].changed.contains(operand.reg))
            return operand.source != none ? std::min(loops[at].depth, nodes[operand.source].level)
                                          : loops[at].depth;
    return 0;
}

bool DataFlow::couldMove(const Node& node, int number) const {
    const Op op = node.code->op;
    if (op == Op::Load && node.loop != none) {
        const MemoryObject& object = kernel_.objects[kernel_.program->objectOf(*node.code)];
        return !object.written && !kernel_.program->addresses[node.code->detail].coherent &&
               dominates(number, loops[node.loop].last);
    }
    // The driver's code for these has branches, which keep it where it is.
    const Math math = node.code->math;
    if (op == Op::Compute && (math == Math::Atan2 || (node.code->type == Scalar::F64 &&
                                                      (math == Math::Divide || math == Math::Sqrt))))
        return false;
    return op <= Op::Divide || op == Op::ArrayLength || op == Op::ImageSize;
}

void DataFlow::findSources() {
    struct Write {
        int by = none;
        int value = 0;
    };
    std::unordered_map<Reg, Write> latest;
    std::map<std::array<std::uintptr_t, 4>, std::pair<int, int>> computed;
    int values = 0;
    for (int i = 0; i < std::ssize(nodes); ++i) {
        Node& node = nodes[i];
        const Instruction& each = *node.code;
        if (node.loop != none && loops[node.loop].first == i)
            for (const Reg reg : loops[node.loop].changed)
                latest.erase(reg);
        node.level = couldMove(node, i) ? 0 : depthOf(node);
        for (const Reg reg : kernel_.program->inputsOf(each)) {
            Write& write = latest[reg];
            // After ways have met, it may hold what any of them wrote.
            if (write.value == 0 || (write.by != none && !dominates(write.by, i)))
                write = {none, ++values};
            Operand& operand = node.operands.emplace_back(Operand{reg, write.by, 0, write.value});
            operand.level = levelOf(operand, node);
            node.level = std::max(node.level, operand.level);
        }
        const auto valueOf = [&](int operand) {
            return static_cast<std::uintptr_t>(node.operands[operand].value);
        };
        int same = each.copies ? node.operands[0].value : 0;
        if (each.op <= Op::Divide && !each.copies && !each.wide) {
            auto& [first, value] = computed[{reinterpret_cast<std::uintptr_t>(each.operation), valueOf(0),
                                             valueOf(1), valueOf(2)}];
            if (node.repeats = value != 0 && dominates(first, i); !node.repeats)
                std::tie(first, value) = std::pair(i, ++values);
            same = value;
        }
        std::set<int> sources;
        for (const Operand& operand : node.operands)
            if (operand.source != none && !node.repeats && sources.insert(operand.source).second)
                ++nodes[operand.source].uses;
        for (std::uint32_t word = 0; word < kernel_.program->resultWords(each); ++word)
            latest[each.to + static_cast<Reg>(word)] = {i, same != 0 ? same : ++values};
    }
}

} // namespace gpulab::sim
