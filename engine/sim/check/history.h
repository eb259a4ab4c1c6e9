#pragma once

#include "sim/check/races.h"
#include "sim/check/source_facts.h"

namespace gpulab::sim {

/// The remembered accesses of dispatches that run at the same time: one alone, or the nodes of one level of
/// a work graph. Each dispatch's groups count as further groups of the first.
class History {
public:
    /// What a finding needs of a dispatch after it has ended.
    struct Launch {
        struct Line {
            Location where;
            bool declaresRace = false;
        };
        std::string node;
        Uint3 groups{};
        Uint3 groupSize{};
        bool fragment = false;
        std::vector<Line> lines; ///< By site.
        Tick lastTickBefore = 0;
    };

    History() = default;
    History(const History&) = delete;

    void begin(const Subject& subject, const SourceFacts& facts, std::string node);
    const Launch& present() const { return launches_.back(); }
    const Launch& launchOf(Stamp stamp) const;
    Act actOf(Stamp stamp, std::string_view verb) const;

    /// One that lasts through all dispatches for a named `resource`, or else a new one for the present one.
    RaceDetector& detectorFor(const std::string& resource, MemoryClass memory, std::size_t cellBytes,
                              bool everRead);
    /// No more can be remembered.
    bool full() const;

    Ordering ordering;

private:
    std::deque<Launch> launches_;
    std::map<std::string, RaceDetector> lasting_;
    std::deque<RaceDetector> passing_;
    std::uint32_t detectorsMade_ = 0;
};

} // namespace gpulab::sim
