#include "graph/arena_layout.h"

#include "graph/node_facts.h"

#include <bit>

namespace gpulab::graph {
namespace {

using namespace arena;

/// Hands out addresses, each at the start of a cache line.
class Space {
public:
    Word take(std::uint64_t words) {
        const std::uint64_t address = end_;
        end_ += (words + lineWords - 1) / lineWords * lineWords;
        return static_cast<Word>(address);
    }
    std::uint64_t end() const { return end_; }

private:
    std::uint64_t end_ = faultAddress;
};

class Table {
public:
    explicit Table(Word address) : address_(address) {}

    Word next() const { return address_ + static_cast<Word>(words_.size()); }
    template <class Facts>
    Word add(const std::vector<Facts>& list) {
        const Word address = next();
        for (const Facts& facts : list) {
            words_.resize(words_.size() + wordsOf<Facts>);
            std::memcpy(&words_[words_.size() - wordsOf<Facts>], &facts, sizeof facts);
        }
        return address;
    }
    std::vector<Word> take() { return std::move(words_); }

private:
    Word address_;
    std::vector<Word> words_;
};

/// Adds what a step's kernel needs to find its targets, and gives the address.
Word addOutputs(Table& table, const Topology& graph, const Schedule::Step& step,
                const std::vector<QueueFacts>& queues) {
    const std::vector<hlsl::OutputInfo>& outputs = graph.nodes[step.node].info.outputs;
    std::vector<std::vector<QueueFacts>> targets(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i)
        if (!isSearched(outputs[i]))
            targets[i].resize(outputs[i].isArray ? outputs[i].arraySize : 1);
    for (const auto& [edge, queue] : step.outputs) {
        QueueFacts facts = queue ? queues[*queue] : QueueFacts{.base = 1};
        facts.element = graph.edges[edge].element;
        const std::size_t output = graph.edges[edge].output;
        if (isSearched(outputs[output]))
            targets[output].push_back(facts);
        else
            targets[output][facts.element] = facts;
    }
    std::vector<QueueFacts> heads(outputs.size());
    for (std::size_t i = 0; i < outputs.size(); ++i)
        if (outputs[i].isArray)
            heads[i] = std::bit_cast<QueueFacts>(
                ArrayFacts{table.add(targets[i]), static_cast<Word>(targets[i].size())});
        else
            heads[i] = targets[i][0];
    return table.add(heads);
}

/// The steps come first, so that the planner finds a level's side by side.
std::vector<Word> makeTable(ArenaLayout& layout, const Topology& graph, const Schedule& schedule,
                            Word entryRecords) {
    Table lists(layout.tableAddress + wordsOf<StepFacts> * static_cast<Word>(layout.steps.size()));
    // The host's count never changes, and so lies here rather than among the results.
    layout.queues[0].counter = lists.add(std::vector{entryRecords});
    for (std::size_t i = 0; i < layout.steps.size(); ++i) {
        std::vector<QueueFacts> inputs;
        inputs.reserve(schedule.steps[i].inputs.size());
        for (const std::size_t queue : schedule.steps[i].inputs)
            inputs.push_back(layout.queues[queue]);
        layout.steps[i].queues = lists.add(inputs);
        layout.steps[i].queueCount = static_cast<Word>(inputs.size());
        layout.steps[i].firstBase = inputs[0].base;
        layout.steps[i].outputs = addOutputs(lists, graph, schedule.steps[i], layout.queues);
    }
    Table whole(layout.tableAddress);
    whole.add(layout.steps);
    whole.add(lists.take());
    return whole.take();
}

/// Fills in the plans that the host knows.
void fixLonePlans(ArenaLayout& layout, const Schedule& schedule) {
    layout.firstResults.resize(layout.tableAddress - faultAddress);
    for (std::size_t i = 0; i < layout.steps.size(); ++i) {
        const Schedule::Step& step = schedule.steps[i];
        StepFacts& facts = layout.steps[i];
        const QueueFacts& queue = layout.queues[step.inputs[0]];
        if (step.inputs.size() > 1 || queue.capacity != 1 || facts.starts != 0 || facts.finished != 0 ||
            std::ranges::count(schedule.steps, step.level, &Schedule::Step::level) > 1)
            continue;
        facts.loneCounter = queue.counter;
        facts.order = layout.tableAddress + facts.number * wordsOf<StepFacts> +
                      static_cast<Word>(offsetof(StepFacts, firstBase) / sizeof(Word));
        const bool broadcasts = facts.launch == static_cast<Word>(hlsl::Launch::Broadcasting);
        const std::array<Word, 3> grid = broadcasts ? facts.grid : std::array<Word, 3>{1, 1, 1};
        const Plan plan{grid, 1, grid[0] * grid[1] * grid[2]};
        std::memcpy(&layout.firstResults[facts.plan - faultAddress], &plan, sizeof plan);
    }
}

} // namespace

ArenaLayout layOut(const Topology& graph, const Schedule& schedule, const Counts& capacities,
                   const DeviceInfo& device) {
    ArenaLayout layout;
    layout.steps.resize(schedule.steps.size());
    layout.queues.resize(schedule.queues.size());
    Space space;
    space.take(wordsOf<FaultRecord>);
    for (StepFacts& step : layout.steps)
        step.plan = space.take(wordsOf<Plan>);
    for (QueueFacts& queue : layout.queues)
        queue.counter = space.take(1);
    // The table's size does not depend on the addresses in it.
    const auto entryRecords = static_cast<Word>(capacities[0]);
    layout.tableAddress = space.take(makeTable(layout, graph, schedule, entryRecords).size());
    // This places the host's counter.
    makeTable(layout, graph, schedule, entryRecords);

    for (std::size_t i = 0; i < layout.queues.size(); ++i) {
        const Schedule::Queue& queue = schedule.queues[i];
        layout.queues[i].capacity = queue.recordWords == 0 ? ~Word{0} : static_cast<Word>(capacities[i]);
        if (queue.recordWords == 0)
            continue;
        space.take(2 * std::min<std::uint64_t>(capacities[i], block));
        layout.queues[i].base = space.take((capacities[i] + queue.budget) * queue.recordWords);
    }
    for (std::size_t i = 0; i < layout.steps.size(); ++i) {
        const Schedule::Step& step = schedule.steps[i];
        const hlsl::NodeInfo& node = graph.nodes[step.node].info;
        std::uint64_t records = 1;
        for (const std::size_t queue : step.inputs)
            records += capacities[queue];
        const std::uint64_t blocks = (records + block - 1) / block;
        StepFacts& facts = layout.steps[i];
        facts.number = static_cast<Word>(i);
        facts.recordWords = recordWords(node.input);
        facts.recursionLeft = step.recursionLeft;
        facts.launch = static_cast<Word>(node.launch);
        facts.batch = batchOf(node, device);
        facts.grid = node.grid;
        facts.gridField = gridFieldOf(node);
        if (node.input)
            facts.order = space.take(std::min<std::uint64_t>(records, block));
        if (node.gridFromRecord) {
            facts.starts = space.take(records);
            facts.blockStarts = space.take(blocks);
        }
        if (tracksSharing(node))
            facts.finished = space.take(records);
        layout.plannerGroups.push_back(node.gridFromRecord || tracksSharing(node) ? blocks : 1);
    }
    fixLonePlans(layout, schedule);
    layout.table = makeTable(layout, graph, schedule, entryRecords);
    layout.bytes = space.end() * sizeof(Word);
    return layout;
}

} // namespace gpulab::graph
