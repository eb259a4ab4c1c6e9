#include "device/model/deferred_work.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace gpulab {
namespace {

using Handles = DeferredWork::Handles;

bool overlap(const Handles& some, const Handles& others) {
    return std::ranges::any_of(some, [&](const auto& each) { return others.contains(each); });
}

bool anyIsLost(const Handles& all) {
    return std::ranges::any_of(all, [](const auto& each) { return each->isLost; });
}

} // namespace

void DeferredWork::add(Command command) {
    commands_.push_back(std::move(command));
}

void DeferredWork::prune() {
    std::map<Handle, bool> matters;
    for (auto command = commands_.end(); command != commands_.begin();) {
        --command;
        if (std::ranges::none_of(command->writes, [&](const Handle& each) {
                return matters.try_emplace(each, !each->isAbandoned).first->second;
            })) {
            command = commands_.erase(command);
            continue;
        }
        for (const Handle& each : command->overwrites ? command->writes : Handles{})
            matters[each] = false;
        for (const Handle& each : command->reads)
            matters[each] = true;
    }
}

bool DeferredWork::complete(const Handles& wanted) {
    if (std::ranges::none_of(commands_, [&](const Command& each) { return overlap(each.writes, wanted); }))
        return !anyIsLost(wanted);
    prune();
    // A command that runs must not overtake one that reads or writes what it writes, or writes what it reads.
    Handles needed = wanted, changed;
    std::list<Command> due;
    for (auto command = commands_.end(); command != commands_.begin();) {
        const auto each = std::prev(command);
        if (!overlap(each->writes, needed) && !overlap(each->reads, changed)) {
            --command;
            continue;
        }
        needed.insert(each->reads.begin(), each->reads.end());
        needed.insert(each->writes.begin(), each->writes.end());
        changed.insert(each->writes.begin(), each->writes.end());
        due.splice(due.begin(), commands_, each);
    }
    for (const Command& command : due) {
        const bool ran = !anyIsLost(command.reads) && command.run();
        for (const Handle& written : command.writes)
            written->isLost = !ran || (written->isLost && !command.overwrites);
    }
    return !anyIsLost(wanted);
}

} // namespace gpulab
