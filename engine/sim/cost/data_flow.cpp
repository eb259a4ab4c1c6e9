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
    return op <= Op::Divide || op == Op::ArrayLength || op == Op::ImageSize;
}

void DataFlow::findSources() {
    struct Write {
        int by = none;
        std::uint32_t version = 0;
    };
    std::unordered_map<Reg, Write> latest;
    for (int i = 0; i < std::ssize(nodes); ++i) {
        Node& node = nodes[i];
        if (node.loop != none && loops[node.loop].first == i)
            for (const Reg reg : loops[node.loop].changed)
                latest[reg] = {none, latest[reg].version + 1};
        node.level = couldMove(node, i) ? 0 : depthOf(node);
        std::set<int> sources;
        for (const Reg reg : kernel_.program->inputsOf(*node.code)) {
            const auto [by, version] = latest[reg];
            Operand operand{reg, by != none && dominates(by, i) ? by : none, 0, version};
            operand.level = levelOf(operand, node);
            node.level = std::max(node.level, operand.level);
            if (by != none && sources.insert(by).second)
                ++nodes[by].uses;
            node.operands.push_back(operand);
        }
        for (std::uint32_t word = 0; word < kernel_.program->resultWords(*node.code); ++word) {
            Write& write = latest[node.code->to + static_cast<Reg>(word)];
            write = {i, write.version + 1};
        }
    }
}

} // namespace gpulab::sim
