#include "sim/check/findings.h"

#include "base/files.h"
#include "sim/check/verbs.h"

namespace gpulab::sim {
namespace {

/// `line 12`, with the file's name if it is not that of `from`.
std::string lineOf(const Location& where, const Location& from) {
    if (where.file == from.file)
        return fmt::format("line {}", where.line);
    return fmt::format("{}:{}", fileNameOf(where.file), where.line);
}

std::string withoutGroup(const ThreadId& id) {
    const std::string text = toString(id);
    return text.substr(0, text.find(" of group"));
}

} // namespace

void Findings::race(const Target& target, MemoryClass memory, Conflict now, Conflict earlier,
                    bool bothWrite) {
    const History::Launch::Line& otherLine = history_.launchOf(earlier.stamp).lines[earlier.stamp.site];
    Finding* finding = count(FindingKind::Race, now.stamp, 1, verbOf(now.kind), target.object, &otherLine);
    RaceShape& shape =
        races_[known_.at({FindingKind::Race, SiteId{now.stamp.site}, &otherLine, target.object})];
    shape.bothWrite |= bothWrite;
    const bool acrossGroups = !ordering_.inThisGroup(earlier.stamp);
    shape.alsoAcrossGroups |= acrossGroups;
    const bool acrossWarps = acrossGroups || !ordering_.sameSubgroup(earlier.stamp.lane, now.stamp.lane);
    shape.alsoAcrossWarps |= acrossWarps;
    if (!finding)
        return;
    name(*finding, target);
    finding->intended = facts_[now.stamp.site].declaresRace || otherLine.declaresRace;
    const Act other = history_.actOf(earlier.stamp, verbOf(earlier.kind));
    finding->acts.push_back(other);

    const char* did = earlier.kind == AccessKind::Load     ? "read it"
                      : earlier.kind == AccessKind::Atomic ? "atomically updated it"
                      : now.kind == AccessKind::Store      ? "wrote another value to it"
                                                           : "wrote it";
    const auto whose = [&](const Act& act) {
        return toString(act.by) + (other.node == finding->acts[0].node ? "" : " of node " + act.node);
    };
    finding->message =
        fmt::format("race: {} {} {}{}, and {} {} {}", whose(finding->acts[0]), verbOf(now.kind),
                    finding->element, here(now.stamp.site),
                    ordering_.inThisGroup(earlier.stamp) ? withoutGroup(other.by) : whose(other), did,
                    other.where == finding->where() ? "on this same line"
                                                    : "at " + lineOf(other.where, finding->where()));
    shape = {subject_.source.translated ? Language::Hlsl : subject_.kernel.language,
             gapSince(earlier.stamp),
             memory,
             earlier.kind,
             now.kind,
             other.where == finding->where(),
             bothWrite,
             acrossGroups,
             acrossWarps};
}

RaceShape::Gap Findings::gapSince(Stamp earlier) const {
    if (&history_.launchOf(earlier) != &history_.present())
        return RaceShape::Gap::Nodes;
    if (!ordering_.inThisGroup(earlier))
        return RaceShape::Gap::Groups;
    return ordering_.barrierSince(earlier) ? RaceShape::Gap::WeakBarrier : RaceShape::Gap::NoBarrier;
}

void Findings::unset(const UnsetUse& use) {
    using Origin = UnsetUse::Origin;
    const bool named = use.origin == Origin::Variable || use.origin == Origin::Parameter;
    const std::string element = named ? subject_.renamed(use.element) : "";
    const std::string variable = element.substr(0, element.find_first_of(".["));
    // One missing value is one fault, however many lines read it.
    const SiteId site =
        !named ? use.site
               : firstUnsetReads_.try_emplace({subject_.kernel.sites[use.site].function, variable}, use.site)
                     .first->second;
    Finding* finding =
        count(FindingKind::Unwritten, ordering_.stamp(use.lane, site), use.threads, "reads", ~ObjectId{0});
    if (!finding)
        return;
    finding->element = element;
    finding->variable = variable;
    const std::string read = fmt::format("reads {}{}, but nothing has set it; ", element, here(site));
    finding->message = fmt::format("uninitialised: {} ", toString(finding->acts[0].by));
    if (use.origin == Origin::Variable)
        finding->message += read + "a variable does not start as 0, so give it a value where you declare it";
    else if (use.origin == Origin::Parameter)
        finding->message +=
            read + "an 'out' parameter does not bring the caller's value along, as 'inout' does";
    else if (use.origin == Origin::Shuffle)
        finding->message += fmt::format(
            "uses a value that the shuffle{} took from {}, which took no part: it has returned, or is "
            "not in the mask",
            here(site), use.element);
    else if (use.origin == Origin::Call)
        finding->message += fmt::format("uses an 'out' argument that the call{} left unset, which wipes its "
                                        "old value; set it on every path, or make it 'inout'",
                                        here(site));
    else
        finding->message +=
            fmt::format("uses the result of a function{} that ended without a 'return'", here(site));
}

void Findings::unwritten(const Target& target, Conflict read, bool record, std::uint64_t times) {
    Finding* finding = count(FindingKind::Unwritten, read.stamp, times, verbOf(read.kind), target.object);
    if (!finding)
        return;
    name(*finding, target);
    finding->message =
        fmt::format("uninitialised: {} {} {}{}, but nothing has written it; {}",
                    toString(finding->acts[0].by), verbOf(read.kind), finding->element, here(read.stamp.site),
                    record ? "a new record holds whatever was in its memory before"
                           : "shared memory starts with whatever was left in it");
}

void Findings::outOfBounds(const OutOfBounds& event) {
    const Lane lane = event.lanes[0];
    Finding* finding = count(FindingKind::OutOfBounds, ordering_.stamp(lane, event.site), event.lanes.size(),
                             verbOf(event.kind), event.object);
    if (!finding)
        return;
    std::string element = event.element(lane);
    if (variableOf(element) == "array" && subject_.kernel.objects[event.object].space == Space::Local)
        if (const std::string constant = facts_.indexedConstant(event.site); !constant.empty())
            element = constant + element.substr(element.find('['));
    finding->element = subject_.renamed(element);
    finding->variable = variableOf(finding->element);
    const std::int64_t index = event.index(lane)[0];
    constexpr std::int64_t wrap = std::int64_t{1} << 32;
    const bool wrapped = event.dimensions == 1 && index >= wrap - (1 << 20) && index < wrap;
    finding->message =
        fmt::format("out of bounds: {} {} {}{}, but {}{}", toString(finding->acts[0].by), verbOf(event.kind),
                    finding->element, here(event.site), boundsOf(event, finding->element),
                    wrapped ? fmt::format("; the index is {} as an unsigned number", index - wrap) : "");
}

void Findings::divergentBarrier(const Barrier& barrier, Lane missing, const Group& group) {
    Finding* finding =
        count(FindingKind::DivergentBarrier, ordering_.stamp(barrier.lanes[0], barrier.site), 1, "reaches");
    if (!finding)
        return;
    finding->acts.push_back(history_.actOf(ordering_.stamp(missing, barrier.site), "misses"));
    finding->message =
        fmt::format("divergent barrier: only {} of {} threads reach {}{}: {} does, but {} {}; all of a group "
                    "must, or none",
                    barrier.lanes.size(), subject_.kernel.threads(),
                    subject_.bookkeeping(barrier.site) ? "the group-wide call" : "the barrier",
                    here(barrier.site), toString(finding->acts[0].by), withoutGroup(finding->acts[1].by),
                    group.finished(missing) ? "has already returned" : "went another way");
}

void Findings::wrongMask(const Barrier& barrier, Lane lane, Lane other) {
    Finding* finding = count(FindingKind::WrongMask, ordering_.stamp(lane, barrier.site), 1, "reaches");
    if (!finding)
        return;
    const std::string cause =
        other == lane ? fmt::format("that leaves out its own lane, {}", lane % 32)
        : std::ranges::binary_search(barrier.lanes, other)
            ? fmt::format("lane {} of that mask gives {:#010x}", other % 32, barrier.masks[other])
            : fmt::format("lane {} of that mask went another way", other % 32);
    finding->message = fmt::format(
        "wrong mask: {} gives the mask {:#010x}{}, but {}. Name just the lanes that take part, as "
        "__ballot_sync() before the branch does; or let the whole warp make the call",
        toString(finding->acts[0].by), barrier.masks[lane], here(barrier.site), cause);
}

void Findings::trap(SiteId site, Lanes lanes, ThreadFault::Kind kind, const std::string& message) {
    const FindingKind own =
        kind == ThreadFault::Kind::Assertion ? FindingKind::Assertion : FindingKind::BadPointer;
    if (Finding* finding = count(own, ordering_.stamp(lanes[0], site), lanes.size(), "reaches"))
        finding->message = fmt::format("{} {}", toString(finding->acts[0].by), message);
}

void Findings::divisionByZero(SiteId site, Lanes lanes) {
    if (Finding* finding =
            count(FindingKind::DivisionByZero, ordering_.stamp(lanes[0], site), lanes.size(), "divides"))
        finding->message =
            fmt::format("division by zero: {} divides an integer by 0{}; the result differs from GPU to GPU",
                        toString(finding->acts[0].by), here(site));
}

void Findings::nan(SiteId site, Lanes lanes, std::string_view operation) {
    if (Finding* finding = count(FindingKind::Nan, ordering_.stamp(lanes[0], site), 1, "computes"))
        finding->message =
            fmt::format("first NaN: {} gets it from '{}'{}, and it spreads to all that uses it",
                        toString(finding->acts[0].by), operation, here(site));
}

void Findings::moveTo(SanitizerReport& report) {
    for (auto [index, shape] : races_) {
        for (const auto& [other, twin] : races_)
            shape.alsoAcrossGroups |= twin.alsoAcrossGroups && repeats(list_[index], list_[other]);
        list_[index].message += causeAndRemedy(shape);
    }
    races_.clear();
    for (Finding& finding : list_)
        report.add(std::move(finding));
    list_.clear();
    known_.clear();
}

Finding* Findings::count(FindingKind kind, Stamp stamp, std::uint64_t times, std::string_view verb,
                         ObjectId object, const History::Launch::Line* other) {
    const auto [entry, isNew] = known_.try_emplace({kind, SiteId{stamp.site}, other, object}, list_.size());
    if (!isNew) {
        list_[entry->second].count += times;
        return nullptr;
    }
    return &list_.emplace_back(
        Finding{.kind = kind, .pass = subject_.pass, .acts = {history_.actOf(stamp, verb)}, .count = times});
}

void Findings::name(Finding& finding, const Target& target) const {
    finding.element = subject_.element(target.object, target.memory, target.offset, target.size);
    finding.variable = variableOf(finding.element);
}

std::string Findings::here(SiteId site) const {
    const std::vector<Site>& sites = subject_.kernel.sites;
    const Location& where = sites[site].where;
    const Location* outermost = &where;
    for (; site != noSite; site = sites[site].caller) {
        // A translation calls the entry from a function of its own, which stands on the entry's first line.
        const bool callsEntry =
            subject_.source.translated && isOneOf(sites[site].function, {"main", "gpulab_node"});
        if (sites[site].where.line != 0 && !callsEntry)
            outermost = &sites[site].where;
    }
    return *outermost == where ? " here" : fmt::format(" here (called from {})", lineOf(*outermost, where));
}

} // namespace gpulab::sim
