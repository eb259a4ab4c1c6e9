#include "graph/queue_sizing.h"

#include "device/cannot_run.h"

namespace gpulab::graph {
namespace {

/// What all queues together start with, unless the declarations prove that less will do.
constexpr std::uint64_t firstGuessBytes = std::uint64_t{4} << 20;
constexpr std::uint64_t mostBytes = std::uint64_t{2} << 30;

} // namespace

QueueSizing::QueueSizing(const Topology& graph, const Schedule& schedule, const DeviceInfo& device,
                         QueueSizes& learnt)
    : graph_(graph), schedule_(schedule), device_(device), learnt_(learnt) {}

std::uint64_t QueueSizing::bytesFor(const Counts& capacities) const {
    return layOut(graph_, schedule_, capacities, device_).bytes;
}

bool QueueSizing::adopt(Counts capacities) {
    capacities[0] = worstCase_[0];
    if (bytesFor(capacities) > capBytes_)
        return false;
    capacities_ = std::move(capacities);
    return true;
}

void QueueSizing::start(std::uint64_t entryRecords, std::uint64_t deviceBytes) {
    capBytes_ = std::min(mostBytes, deviceBytes);
    worstCase_ = worstCase(graph_, schedule_, entryRecords);
    Counts guessed = worstCase_;
    Counts known = worstCase_;
    for (std::size_t i = 1; i < guessed.size(); ++i) {
        const Schedule::Queue& queue = schedule_.queues[i];
        if (queue.recordWords == 0)
            continue;
        const std::uint64_t share =
            firstGuessBytes / guessed.size() / (queue.recordWords * sizeof(arena::Word));
        guessed[i] = std::min(worstCase_[i], share + 1);
        const auto found = learnt_.find(queue.name);
        known[i] = found == learnt_.end() ? guessed[i] : std::clamp(found->second, guessed[i], worstCase_[i]);
    }
    if (!adopt(known) && !adopt(guessed))
        failOverCap(guessed);
}

// Room to spare saves further runs. Near the cap, queues give up first that, and then what they do not use.
void QueueSizing::grow(const Counts& sent) {
    const Counts expected = extrapolate(schedule_, sent, capacities_);
    const auto sized = [&](const Counts& counts, double spare, bool keep) {
        Counts result = capacities_;
        for (std::size_t i = 1; i < result.size(); ++i) {
            if (schedule_.queues[i].recordWords == 0 || (keep && counts[i] <= result[i]))
                continue;
            const auto wanted = static_cast<std::uint64_t>(static_cast<double>(counts[i]) * spare) + 1;
            result[i] = std::max(sent[i], std::min(wanted, worstCase_[i]));
        }
        return result;
    };
    if (!adopt(sized(expected, 1.5, true)) && !adopt(sized(sent, 1.5, true)) &&
        !adopt(sized(sent, 1.1, false)) && !adopt(sized(sent, 1, false)))
        failOverCap(sent);
    for (std::size_t i = 1; i < capacities_.size(); ++i)
        learnt_[schedule_.queues[i].name] = capacities_[i];
}

std::optional<std::size_t> QueueSizing::firstOverflow(const Counts& counts) const {
    for (std::size_t i = 1; i < counts.size(); ++i)
        if (schedule_.queues[i].recordWords != 0 && counts[i] > capacities_[i])
            return i;
    return std::nullopt;
}

void QueueSizing::failOverCap(const Counts& needed) const {
    std::size_t largest = 0;
    const auto wordsIn = [&](std::size_t i) { return needed[i] * schedule_.queues[i].recordWords; };
    for (std::size_t i = 1; i < needed.size(); ++i)
        largest = wordsIn(i) > wordsIn(largest) ? i : largest;
    const std::optional<std::size_t> index = schedule_.queues[largest].edge;
    const Topology::Edge* edge = index ? &graph_.edges[*index] : nullptr;
    const auto bytes = static_cast<double>(bytesFor(needed));
    const Diagnostics errors{
        {Severity::Error, edge ? graph_.outputOf(*edge).where : graph_.nodes[graph_.entry].info.where,
         fmt::format("{} sends {} records of {} bytes to {}, so the graph's queues need at least {}; on this "
                     "device their cap is {}",
                     edge ? "node " + graph_.nodes[edge->from].name : "the lesson",
                     formatCount(needed[largest]),
                     schedule_.queues[largest].recordWords * sizeof(arena::Word),
                     graph_.nodes[edge ? edge->to : graph_.entry].name, formatBytes(bytes),
                     formatBytes(static_cast<double>(capBytes_)))}};
    if (bytes <= mostBytes)
        throw CannotRun(errors,
                        fmt::format("its queues need {}, and the driver's storage blocks hold at most {}",
                                    formatBytes(bytes), formatBytes(static_cast<double>(capBytes_))));
    throw Error(Fault::Kernel, errors);
}

} // namespace gpulab::graph
