#include "device/model/model_clock.h"

#include <ranges>

namespace gpulab {
void ModelClock::reset() {
    tasks_.clear();
    charged_ = 0;
}

void ModelClock::lap(std::size_t account) {
    for (; charged_ < tasks_.size(); ++charged_)
        tasks_[charged_].second = account;
}

void ModelClock::collect(std::vector<double>& accounts) const {
    const std::vector<sim::Profile> all = profiles(accounts.size());
    for (std::size_t i = 0; i < all.size(); ++i)
        accounts[i] += all[i].ms.sum();
}

std::vector<sim::Profile> ModelClock::profiles(std::size_t accounts) const {
    std::vector<sim::Profile> all(accounts);
    for (const auto& [task, account] : std::span(tasks_).first(charged_))
        all[account].add(task(card_));
    return all;
}

sim::Profile ModelClock::profileOf(std::size_t account, const sim::Card& card) const {
    sim::Profile profile;
    for (const auto& [task, own] : std::span(tasks_).first(charged_))
        if (own == account)
            profile.add(task(card));
    return profile;
}

void ModelClock::recall(std::size_t memory, sim::Workload::Object& object) const {
    for (const auto& [other, bytes] : std::views::reverse(recent_)) {
        if (other == memory) {
            object.lastFootprint = bytes;
            return;
        }
        object.distance += bytes;
    }
}

void ModelClock::use(const Uses& uses) {
    std::erase_if(recent_, [&](const auto& each) { return uses.contains(each.first); });
    recent_.insert(recent_.end(), uses.begin(), uses.end());
}

} // namespace gpulab
