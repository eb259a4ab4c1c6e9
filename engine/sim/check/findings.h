#pragma once

#include "sim/check/history.h"
#include "sim/check/race_advice.h"

namespace gpulab::sim {

/// Puts one dispatch's faults into words. Only the first of each is worded; its repeats are counted.
class Findings {
public:
    Findings(const Subject& subject, const SourceFacts& facts, const History& history)
        : subject_(subject), facts_(facts), history_(history), ordering_(history.ordering) {}

    /// Some bytes of an object that starts at `memory`.
    struct Target {
        ObjectId object = 0;
        const char* memory = nullptr;
        std::size_t offset = 0;
        std::size_t size = 4;
    };

    /// `bothWrite`: the earlier thread writes the place too, whatever its access in this race.
    void race(const Target& target, MemoryClass memory, Conflict now, Conflict earlier, bool bothWrite);
    void unset(const UnsetUse& use);
    void unwritten(const Target& target, Conflict read, bool record, std::uint64_t times);
    void outOfBounds(const OutOfBounds& event);
    void divergentBarrier(const Barrier& barrier, Lane missing, const Group& group);
    /// The lane's mask names the other wrongly; or lacks it, if that is the lane itself.
    void wrongMask(const Barrier& barrier, Lane lane, Lane other);
    void trap(SiteId site, Lanes lanes, ThreadFault::Kind kind, const std::string& message);
    void divisionByZero(SiteId site, Lanes lanes);
    void nan(SiteId site, Lanes lanes, std::string_view operation);

    void moveTo(SanitizerReport& report);

private:
    /// Counts, and gives the finding to fill in if it is new.
    Finding* count(FindingKind kind, Stamp stamp, std::uint64_t times, std::string_view verb,
                   ObjectId object = 0, const History::Launch::Line* other = nullptr);
    void name(Finding& finding, const Target& target) const;
    RaceShape::Gap gapSince(Stamp earlier) const;
    /// ` here`, and which call led there if the line is in a function.
    std::string here(SiteId site) const;

    const Subject& subject_;
    const SourceFacts& facts_;
    const History& history_;
    const Ordering& ordering_;
    std::vector<Finding> list_;
    std::map<std::size_t, RaceShape> races_; ///< By place in the list. Repeats may change the remedy.
    std::map<std::pair<std::string, std::string>, SiteId> firstUnsetReads_; ///< By function and variable.
    std::map<std::tuple<FindingKind, SiteId, const History::Launch::Line*, ObjectId>, std::size_t> known_;
};

} // namespace gpulab::sim
