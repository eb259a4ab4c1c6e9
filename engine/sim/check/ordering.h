#pragma once

#include "sim/observer.h"

#include <deque>
#include <unordered_map>

namespace gpulab::sim {

/// Counts a dispatch's groups, barriers and fences. 0 is before all of them.
using Tick = std::uint32_t;

/// Who made an access, where and when. The tick also tells the group.
struct Stamp {
    static constexpr std::uint32_t mostLanes = 1U << 12;
    static constexpr std::uint32_t mostSites = 1U << 19;

    Tick tick = 0;
    std::uint32_t lane : 12 = 0;
    std::uint32_t site : 19 = 0;
    std::uint32_t flag : 1 = 0;
};

/// A memory's number in the high bits, and a byte's offset in the low ones.
using WordAddress = std::uint64_t;

/// Memory that barriers treat alike.
enum class MemoryClass { Shared, Buffer, Image };

/// Which earlier accesses the program's own synchronisation puts before what a lane does now. It never
/// relies on the order in which the simulator ran them.
class Ordering {
public:
    void beginDispatch(std::uint32_t threads, std::uint32_t subgroupSize);
    void beginGroup(std::uint64_t index);
    void barrier(const Barrier& barrier);
    /// An atomic publishes what came before the lane's last fence, and learns what others published there.
    /// One whose result is ignored `learns` nothing, since the lane goes on whatever came first.
    void atomic(WordAddress address, MemoryClass memory, Lane lane, bool learns);
    /// Tells the whole group what its lanes have learnt.
    void shareKnowledge();

    Tick now() const { return now_; }
    Stamp stamp(Lane lane, SiteId site) const { return {now_, lane, site}; }
    bool inThisGroup(Stamp stamp) const { return stamp.tick >= groupStart_; }
    std::uint64_t groupOf(Stamp stamp) const { return groups_[ordinalOf(stamp)].index; }
    bool sameSubgroup(Lane a, Lane b) const { return (a ^ b) < subgroupSize_; }
    bool barrierSince(Stamp stamp) const { return inThisGroup(stamp) && stamp.tick < met_; }

    /// By program order and barriers alone. A write also needs a fence for its memory, by its thread or in
    /// the barrier.
    bool orderedInGroup(Stamp earlier, bool wrote, MemoryClass memory, Lane lane) const {
        if (!inThisGroup(earlier))
            return false;
        const LaneClock& other = lanes_[earlier.lane];
        const Tick visible = std::max(other.visible[static_cast<int>(memory)],
                                      memory == MemoryClass::Shared ? metInShared_ : 0);
        return earlier.lane == lane || earlier.tick < (wrote ? visible : met_) ||
               (earlier.tick < other.metSubgroup && earlier.tick < lanes_[lane].metSubgroup &&
                sameSubgroup(earlier.lane, lane));
    }
    bool ordered(Stamp earlier, bool wrote, MemoryClass memory, Lane lane) const {
        return orderedInGroup(earlier, wrote, memory, lane) ||
               (!channels_.empty() && handedOver(earlier, lane));
    }
    /// Whether things were published through this word, and the lane has learnt of them all.
    bool caughtUp(WordAddress address, Lane lane) const;
    /// The clock or the list of releases is full, so the run must end.
    bool exhausted() const;
    /// In this dispatch, a chain of hand-overs was too long to follow, and was taken to order two accesses.
    bool guessed() const { return guessed_; }

private:
    using ChannelId = std::uint32_t;
    /// How many of each channel's releases are known.
    using Knowledge = std::unordered_map<ChannelId, std::uint32_t>;

    /// What an atomic published: accesses before these ticks.
    struct Release {
        ChannelId channel = 0;
        Tick ownToGroup = 0; ///< The lane's own, to its group,
        Tick ownToAll = 0;   ///< and to other groups.
        Tick groupToAll = 0; ///< Those of the whole group.
        Lane lane = 0;
        bool operator==(const Release&) const = default;
    };
    /// A word that releases went through.
    struct Channel {
        std::uint32_t releases = 0;
        std::vector<std::pair<std::uint32_t, Stamp>> acquirers; ///< Each with how many it learnt of.
    };
    struct Acquire {
        ChannelId channel = 0;
        std::uint32_t releases = 0;
        Stamp stamp;
    };
    struct LaneClock {
        Tick metSubgroup = 0;
        std::array<Tick, 3> fenced{};  ///< By MemoryClass.
        std::array<Tick, 3> visible{}; ///< `fenced` as of the last barrier.
        Tick anyFence = 0;
        Tick deviceFence = 0;
        Tick metAtDeviceFence = 0;
        Release lastRelease;
    };
    struct GroupStart {
        Tick tick = 0;
        std::uint32_t firstRelease = 0;
        std::uint64_t index = 0;
    };

    std::size_t ordinalOf(Stamp stamp) const;
    std::uint32_t known(ChannelId channel, Lane lane) const;
    bool handedOver(Stamp earlier, Lane lane) const;

    std::uint32_t subgroupSize_ = 0;
    mutable bool guessed_ = false;
    Tick now_ = 0;
    Tick groupStart_ = 0;
    Tick met_ = 0;             ///< The last barrier of the whole group,
    Tick metInShared_ = 0;     ///< and the last that was a fence for shared memory too.
    Tick lastDeviceFence_ = 0; ///< By any lane,
    Tick groupFenced_ = 0;     ///< and the same as of the last barrier.
    bool fencedSinceMet_ = false;
    std::vector<LaneClock> lanes_;
    std::vector<GroupStart> groups_;

    std::unordered_map<WordAddress, ChannelId> channelAt_;
    std::vector<Channel> channels_;
    std::vector<std::pair<Release, std::uint32_t>> releases_; ///< Each with its place in its channel.
    /// This group's, until a fence and a release pass them on. Most never are, and so are never searched.
    std::deque<Acquire> unrelayed_;
    std::size_t acquires_ = 0;
    std::unordered_map<Lane, Knowledge> laneKnows_;
    Knowledge groupKnows_;
};

} // namespace gpulab::sim
