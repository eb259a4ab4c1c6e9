#include "sim/check/history.h"

namespace gpulab::sim {
namespace {

constexpr std::size_t mostShadowBytes = std::size_t{3} << 30;

} // namespace

void History::begin(const Subject& subject, const SourceFacts& facts, std::string node) {
    passing_.clear();
    ordering.beginDispatch(subject.kernel.threads(), subject.dispatch.subgroupSize);
    Launch& launch = launches_.emplace_back(Launch{std::move(node),
                                                   subject.dispatch.groups,
                                                   subject.kernel.groupSize,
                                                   subject.kernel.fragment,
                                                   {},
                                                   ordering.now()});
    for (SiteId site = 0; site < subject.kernel.sites.size(); ++site)
        launch.lines.push_back({subject.kernel.sites[site].where, facts[site].declaresRace});
}

const History::Launch& History::launchOf(Stamp stamp) const {
    if (stamp.tick > present().lastTickBefore)
        return present();
    return *std::prev(std::ranges::lower_bound(launches_, stamp.tick, {}, &Launch::lastTickBefore));
}

Act History::actOf(Stamp stamp, std::string_view verb) const {
    const Launch& launch = launchOf(stamp);
    const std::uint64_t group = ordering.groupOf(stamp);
    return {launch.lines[stamp.site].where,
            threadIdOf(group, stamp.lane, launch.groups, launch.groupSize, launch.fragment),
            std::string(verb), launch.node};
}

RaceDetector& History::detectorFor(const std::string& resource, MemoryClass memory, std::size_t cellBytes,
                                   bool everRead) {
    if (resource.empty())
        return passing_.emplace_back(ordering, memory, detectorsMade_++, cellBytes, everRead);
    return lasting_.try_emplace(resource, ordering, memory, detectorsMade_++, cellBytes, true).first->second;
}

bool History::full() const {
    std::size_t bytes = 0;
    for (const auto& [resource, detector] : lasting_)
        bytes += detector.bytes();
    for (const RaceDetector& detector : passing_)
        bytes += detector.bytes();
    return bytes > mostShadowBytes || ordering.exhausted();
}

} // namespace gpulab::sim
