#include "sim/check/ordering.h"

#include <utility>

namespace gpulab::sim {
namespace {

constexpr Tick lastTick = 4'000'000'000;
constexpr std::size_t mostHandOvers = std::size_t{1} << 25;
/// Past this much searching, an access is given the benefit of the doubt.
constexpr int searchSteps = 4096;

} // namespace

void Ordering::beginDispatch(std::uint32_t threads, std::uint32_t subgroupSize) {
    subgroupSize_ = subgroupSize;
    lanes_.assign(threads, {});
    guessed_ = false;
}

// Ticks only rise, so the lanes' clocks from earlier groups order nothing in this one.
void Ordering::beginGroup(std::uint64_t index) {
    groupStart_ = ++now_;
    groups_.push_back({now_, static_cast<std::uint32_t>(releases_.size()), index});
    unrelayed_.clear();
    laneKnows_ = {};
    groupKnows_ = {};
}

void Ordering::barrier(const Barrier& barrier) {
    ++now_;
    if (barrier.scope == Scope::Subgroup) {
        if (barrier.waits)
            for (const Lane lane : barrier.lanes)
                lanes_[lane].metSubgroup = now_;
        return;
    }
    const bool resources = barrier.buffers || barrier.images;
    if (resources || !barrier.waits) {
        const bool device = resources && barrier.scope == Scope::Device;
        for (const Lane lane : barrier.lanes) {
            LaneClock& clock = lanes_[lane];
            clock.anyFence = now_;
            clock.fenced = {barrier.shared ? now_ : clock.fenced[0], barrier.buffers ? now_ : clock.fenced[1],
                            barrier.images ? now_ : clock.fenced[2]};
            if (device) {
                clock.deviceFence = lastDeviceFence_ = now_;
                clock.metAtDeviceFence = met_;
            }
        }
        fencedSinceMet_ = true;
    }
    if (!barrier.waits)
        return;
    // Lanes that are missing count as present: that fault is reported once, and not again as races.
    met_ = now_;
    if (barrier.shared)
        metInShared_ = now_;
    groupFenced_ = lastDeviceFence_;
    if (std::exchange(fencedSinceMet_, false))
        for (LaneClock& clock : lanes_)
            clock.visible = clock.fenced;
    shareKnowledge();
}

void Ordering::shareKnowledge() {
    if (laneKnows_.empty())
        return;
    for (const auto& [lane, knowledge] : laneKnows_)
        for (const auto& [channel, count] : knowledge)
            groupKnows_[channel] = std::max(groupKnows_[channel], count);
    laneKnows_.clear();
}

void Ordering::atomic(WordAddress address, MemoryClass memory, Lane lane, bool learns) {
    LaneClock& clock = lanes_[lane];
    Release release{.ownToGroup = clock.anyFence > met_ ? clock.anyFence : 0, .lane = lane};
    if (memory != MemoryClass::Shared) {
        release.ownToAll = clock.deviceFence;
        release.groupToAll = std::max(groupFenced_, clock.metAtDeviceFence);
    }
    const Tick published = std::max({release.ownToGroup, release.ownToAll, release.groupToAll});
    const bool publishes = published > groupStart_;
    if (!publishes && (!learns || channels_.empty()))
        return;
    auto found = channelAt_.find(address);
    if (found == channelAt_.end()) {
        if (!publishes)
            return;
        found = channelAt_.emplace(address, static_cast<ChannelId>(channels_.size())).first;
        channels_.emplace_back();
    }
    release.channel = found->second;
    Channel& channel = channels_[release.channel];
    for (; !unrelayed_.empty() && unrelayed_.front().stamp.tick < published;
         unrelayed_.pop_front(), ++acquires_) {
        const Acquire& acquire = unrelayed_.front();
        channels_[acquire.channel].acquirers.emplace_back(acquire.releases, acquire.stamp);
    }
    if (learns && known(release.channel, lane) < channel.releases)
        unrelayed_.push_back({release.channel, channel.releases, stamp(lane, 0)});
    if (publishes && release != clock.lastRelease) {
        releases_.emplace_back(release, channel.releases++);
        clock.lastRelease = release;
    }
    if (learns)
        laneKnows_[lane][release.channel] = channel.releases;
}

bool Ordering::caughtUp(WordAddress address, Lane lane) const {
    const auto found = channelAt_.find(address);
    return found != channelAt_.end() && known(found->second, lane) == channels_[found->second].releases;
}

bool Ordering::exhausted() const {
    return now_ > lastTick || releases_.size() + acquires_ + unrelayed_.size() > mostHandOvers;
}

std::size_t Ordering::ordinalOf(Stamp stamp) const {
    return std::ranges::upper_bound(groups_, stamp.tick, {}, &GroupStart::tick) - groups_.begin() - 1;
}

std::uint32_t Ordering::known(ChannelId channel, Lane lane) const {
    const auto countIn = [&](const Knowledge& knowledge) {
        const auto found = knowledge.find(channel);
        return found == knowledge.end() ? 0 : found->second;
    };
    const auto own = laneKnows_.find(lane);
    return std::max(countIn(groupKnows_), own == laneKnows_.end() ? 0 : countIn(own->second));
}

// Follows the access through the releases that published it, and on through those who acquired these.
bool Ordering::handedOver(Stamp earlier, Lane lane) const {
    if (groupKnows_.empty() && !laneKnows_.contains(lane))
        return false;
    int steps = 0;
    std::vector<Stamp> relays;
    std::unordered_map<ChannelId, std::uint32_t> followedFrom;
    for (std::size_t next = 0;; earlier = relays[next++]) {
        const std::size_t ordinal = ordinalOf(earlier);
        const bool sameGroup = ordinal + 1 == groups_.size();
        const std::size_t end = sameGroup ? releases_.size() : groups_[ordinal + 1].firstRelease;
        std::optional<ChannelId> tried; // A later release through the same word is no better.
        for (std::size_t i = groups_[ordinal].firstRelease; i < end; ++i) {
            const auto& [release, place] = releases_[i];
            const Tick own = std::max(release.ownToAll, sameGroup ? release.ownToGroup : 0);
            if (release.channel == tried ||
                earlier.tick >= std::max(release.groupToAll, release.lane == earlier.lane ? own : 0))
                continue;
            tried = release.channel;
            if (known(release.channel, lane) > place)
                return true;
            if (++steps > searchSteps)
                return guessed_ = true;
            std::uint32_t& followed = followedFrom.try_emplace(release.channel, ~0U).first->second;
            const auto& acquirers = channels_[release.channel].acquirers;
            auto acquirer = std::ranges::partition_point(
                acquirers, [from = place](const auto& entry) { return entry.first <= from; });
            for (; acquirer != acquirers.end() && acquirer->first <= followed && steps++ < searchSteps;
                 ++acquirer)
                relays.push_back(acquirer->second);
            followed = std::min(followed, place);
        }
        if (next == relays.size()) {
            guessed_ |= steps > searchSteps;
            return steps > searchSteps;
        }
    }
}

} // namespace gpulab::sim
