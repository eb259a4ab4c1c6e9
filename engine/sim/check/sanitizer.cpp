#include "sim/check/sanitizer.h"

#include "sim/check/findings.h"
#include "sim/check/source_facts.h"
#include "sim/check/swap_seeds.h"

#include <utility>

namespace gpulab::sim {
namespace {

MemoryClass classOf(Space space) {
    if (space == Space::Shared)
        return MemoryClass::Shared;
    return space == Space::Image || space == Space::Sampler ? MemoryClass::Image : MemoryClass::Buffer;
}

class Sanitizer final : public Observer {
public:
    Sanitizer(const Subject& subject, const SanitizeOptions& options, History& history, bool wantsNan)
        : subject_(subject), resources_(options.resources), facts_(subject),
          seeds_(swapSeedsOf(subject.kernel)), history_(history), ordering_(history.ordering),
          findings_(subject, facts_, history), wantsNan_(wantsNan) {
        history.begin(subject, facts_, options.node);
    }

    void beginGroup(const Group& group) override {
        if (!group_)
            makeDetectors(group);
        group_ = &group;
        ordering_.beginGroup(group.index());
        for (RaceDetector* detector : detectors_)
            detector->beginGroup();
    }
    void endGroup(const Group&) override { reportUnwritten(); }

    void access(const MemoryAccess& access) override {
        const auto [detector, start] = watched_[access.object];
        if (!detector)
            return;
        const SourceFacts::OfSite& site = facts_[access.site];
        if (!site.bookkeeping &&
            !(access.kind == AccessKind::Load && seeds_.contains({access.site, access.object})))
            check(*detector, start, access);
        // A flag in coherent memory whose race is declared does the job of an atomic.
        const bool isFlag = site.declaresRace && access.coherent && detector->memory() == MemoryClass::Buffer;
        if (site.bookkeeping ? site.finishesSharing && access.kind == AccessKind::Atomic
                             : access.kind == AccessKind::Atomic || isFlag)
            for (const Lane lane : access.lanes)
                ordering_.atomic(detector->addressOf(access.offsets[lane]), detector->memory(), lane,
                                 !site.ignoresAtomics);
        if (site.finishesSharing)
            ordering_.shareKnowledge();
    }

    // The scheduler's own barriers order nothing for the user, since D3D12 does not promise them.
    void barrier(const Barrier& barrier) override {
        if (barrier.waits && barrier.scope != Scope::Subgroup &&
            subject_.kernel.sites[barrier.site].where.line != 0)
            if (const std::optional<Lane> missing = missingFrom(barrier))
                findings_.divergentBarrier(barrier, *missing, *group_);
        if (barrier.masked)
            checkMasks(barrier);
        if (!facts_[barrier.site].bookkeeping)
            ordering_.barrier(barrier);
    }

    void outOfBounds(const OutOfBounds& event) override {
        if (!facts_[event.site].bookkeeping)
            findings_.outOfBounds(event);
    }
    void divisionByZero(SiteId site, Lanes lanes) override {
        if (!facts_[site].bookkeeping)
            findings_.divisionByZero(site, lanes);
    }
    void trapped(SiteId site, Lanes lanes, ThreadFault::Kind kind, const std::string& message) override {
        findings_.trap(site, lanes, kind, message);
    }

    bool wantsUnset() const override { return true; }

    void usedUnset(const UnsetUse& use) override {
        if (!facts_[use.site].bookkeeping)
            findings_.unset(use);
    }

    bool wantsNans() const override { return wantsNan_; }
    void madeNan(SiteId site, Lanes lanes, std::string_view operation) override {
        if (!wantsNan_ || facts_[site].bookkeeping)
            return;
        findings_.nan(site, lanes, operation);
        wantsNan_ = false;
    }

    bool satisfied() const override { return history_.full(); }

    void moveTo(SanitizerReport& report) {
        reportUnwritten();
        findings_.moveTo(report);
    }

private:
    /// A read of a word that nothing wrote. It waits for the group's end, since a write that races with it
    /// may yet come, and then the race is the fault.
    struct EarlyRead {
        Findings::Target place;
        Conflict read;
        std::uint64_t count = 0;
        std::size_t order = 0;
    };

    struct Watched {
        RaceDetector* detector = nullptr;
        const char* start = nullptr;
    };

    /// In CUDA, nobody waits for a thread that has returned.
    bool isAwaited(std::uint32_t lane) const {
        return lane < subject_.kernel.threads() &&
               !(subject_.kernel.language == Language::Cuda && group_->finished(static_cast<Lane>(lane)));
    }

    std::optional<Lane> missingFrom(const Barrier& barrier) const {
        for (Lane lane = 0;
             lane < subject_.kernel.threads() && barrier.lanes.size() < subject_.kernel.threads(); ++lane)
            if (!std::ranges::binary_search(barrier.lanes, lane) && isAwaited(lane))
                return lane;
        return std::nullopt;
    }

    /// Each lane must name itself, and only lanes that come with the same mask.
    void checkMasks(const Barrier& barrier) {
        std::uint32_t checked = 0;
        for (Lane first = 0; const Lane lane : barrier.lanes) {
            const std::uint32_t mask = barrier.masks[lane];
            if ((mask >> lane % 32 & 1) == 0)
                return findings_.wrongMask(barrier, lane, lane);
            if (std::exchange(first, lane / 32 * 32) == lane / 32 * 32 && mask == checked)
                continue;
            for (std::uint32_t rest = checked = mask; rest != 0; rest &= rest - 1)
                if (const auto other = static_cast<Lane>(first + std::countr_zero(rest));
                    std::ranges::binary_search(barrier.lanes, other) ? barrier.masks[other] != mask
                                                                     : isAwaited(other))
                    return findings_.wrongMask(barrier, lane, other);
        }
    }

    /// One for each memory that can hold a fault, however many objects share it.
    void makeDetectors(const Group& group) {
        const std::vector<MemoryObject>& objects = subject_.kernel.objects;
        std::map<const char*, std::vector<ObjectId>> sharers;
        for (ObjectId id = 0; id < objects.size(); ++id)
            if (objects[id].space != Space::Local && objects[id].space != Space::Uniform &&
                !group.memory(id).empty())
                sharers[group.memory(id).data()].push_back(id);
        watched_.resize(objects.size());
        for (const auto& [start, ids] : sharers) {
            const auto any = [&, &ids = ids](bool MemoryObject::*use) {
                return std::ranges::any_of(ids, [&](ObjectId id) { return objects[id].*use; });
            };
            const MemoryClass memory = classOf(objects[ids[0]].space);
            const auto named = resources_.find(start);
            const std::string resource = named == resources_.end() ? "" : named->second;
            if (memory != MemoryClass::Shared && !any(&MemoryObject::written) && !holdsRecords(start) &&
                resource.empty())
                continue;
            std::size_t cellBytes = 4;
            for (const ObjectId id : ids)
                cellBytes = memory == MemoryClass::Image
                                ? subject_.dispatch.images.at(objects[id].name).texelBytes()
                                : std::min<std::size_t>(cellBytes, objects[id].narrowest);
            detectors_.push_back(
                &history_.detectorFor(resource, memory, cellBytes, any(&MemoryObject::read)));
            for (const ObjectId id : ids)
                watched_[id] = {detectors_.back(), start};
        }
    }

    bool holdsRecords(const char* start) const {
        return subject_.records && subject_.records->start == start;
    }

    void check(RaceDetector& detector, const char* start, const MemoryAccess& access) {
        const bool texels = detector.memory() == MemoryClass::Image;
        const bool records = holdsRecords(start);
        const bool startsUnwritten = records || detector.memory() == MemoryClass::Shared;
        const std::size_t cellBytes = detector.cellBytes(), cells = texels ? 1 : access.size / cellBytes;
        for (const Lane lane : access.lanes) {
            const std::size_t offset = access.offsets[lane];
            if (records && !subject_.queueAt(offset))
                continue;
            const Conflict now{ordering_.stamp(lane, access.site), access.kind};
            const std::size_t first = offset / cellBytes;
            const Findings::Target place{access.object, start, offset, access.size};
            bool raced = false;
            bool readEarly = false;
            for (std::size_t cell = first; cell < first + cells; ++cell) {
                const auto word = static_cast<std::uint32_t>((cell - first) * cellBytes / 4);
                if (word < 64 && (access.unused >> word & 1) != 0)
                    continue;
                const bool unwritten =
                    startsUnwritten && !(records ? recordWritten(cell) : detector.written(cell));
                const Conflict conflict =
                    access.kind == AccessKind::Load ? detector.load(cell, now.stamp)
                    : access.kind == AccessKind::Atomic
                        ? detector.atomic(cell, now.stamp)
                        : detector.store(cell, now.stamp,
                                         !unwritten && keepsValue(access, lane, word, texels));
                if (conflict && !std::exchange(raced, true))
                    findings_.race(place, detector.memory(), now, conflict,
                                   bothWrite(access, offset, conflict));
                if (access.kind != AccessKind::Load && conflict && !earlyReads_.empty())
                    earlyReads_.erase(start + cell * cellBytes);
                if (!unwritten)
                    continue;
                if (access.kind != AccessKind::Store && !readEarly)
                    readEarly = noteEarlyRead(place, cell, cellBytes, now);
                if (records && access.kind != AccessKind::Load)
                    subject_.records->markWritten(cell * 4, 4);
            }
        }
    }

    /// In `count += 1` all threads store one value, so only the reads show up as races.
    bool bothWrite(const MemoryAccess& access, std::size_t offset, Conflict earlier) const {
        const Lane other = earlier.stamp.lane;
        return access.kind == AccessKind::Store &&
               (earlier.kind == AccessKind::Store ||
                (ordering_.inThisGroup(earlier.stamp) && std::ranges::binary_search(access.lanes, other) &&
                 access.offsets[other] == offset));
    }

    static bool keepsValue(const MemoryAccess& access, Lane lane, std::uint32_t word, bool wholeTexel) {
        for (const std::uint32_t end = wholeTexel ? access.words() : word + 1; word < end; ++word)
            if (access.before(lane, word) != access.after(lane, word))
                return false;
        return true;
    }

    bool recordWritten(std::size_t word) const {
        return word < subject_.records->written.size() && subject_.records->written[word];
    }

    /// False if the word is only carried along with others.
    bool noteEarlyRead(const Findings::Target& loaded, std::size_t cell, std::size_t cellBytes,
                       Conflict read) {
        const Findings::Target place{loaded.object, loaded.memory, cell * cellBytes, cellBytes};
        const SiteId site = read.stamp.site;
        const auto [verdict, isNew] = matters_.try_emplace({site, fieldKey(loaded, place.offset)});
        if (isNew)
            verdict->second =
                read.kind == AccessKind::Atomic
                    ? !facts_.exchanges(site)
                    : facts_.uses(site,
                                  subject_.element(loaded.object, loaded.memory, loaded.offset, loaded.size),
                                  subject_.element(place.object, place.memory, place.offset, place.size));
        if (!verdict->second)
            return false;
        std::vector<EarlyRead>& reads = earlyReads_[place.memory + place.offset];
        auto known =
            std::ranges::find_if(reads, [&](const EarlyRead& old) { return old.read.stamp.site == site; });
        if (known == reads.end())
            known = reads.insert(known, {place, read, 0, earlyReadCount_++});
        ++known->count;
        return true;
    }

    /// The same for all words that play one part in what a site loads.
    std::size_t fieldKey(const Findings::Target& loaded, std::size_t offset) const {
        const RecordMemory::Queue* queue = holdsRecords(loaded.memory) ? subject_.queueAt(offset) : nullptr;
        return queue ? queue->offset + (offset - queue->offset) % queue->record.size : offset - loaded.offset;
    }

    void reportUnwritten() {
        if (earlyReads_.empty())
            return;
        std::vector<EarlyRead> all;
        for (const auto& [address, reads] : std::exchange(earlyReads_, {}))
            all.insert(all.end(), reads.begin(), reads.end());
        std::ranges::sort(all, {}, &EarlyRead::order);
        for (const EarlyRead& early : all)
            findings_.unwritten(early.place, early.read, holdsRecords(early.place.memory), early.count);
    }

    const Subject& subject_;
    const std::map<const char*, std::string>& resources_;
    SourceFacts facts_;
    SwapSeeds seeds_;
    History& history_;
    Ordering& ordering_;
    Findings findings_;
    bool wantsNan_;
    const Group* group_ = nullptr;
    std::vector<RaceDetector*> detectors_;
    std::vector<Watched> watched_; ///< By object.
    std::unordered_map<const char*, std::vector<EarlyRead>> earlyReads_;
    std::size_t earlyReadCount_ = 0;
    std::map<std::pair<SiteId, std::size_t>, bool> matters_;
};

Coverage coverageOf(const Subject& subject, const Outcome& outcome, const History& history) {
    Coverage coverage{.pass = subject.pass,
                      .groupsRun = outcome.groupsDone,
                      .groupsAsked = subject.dispatch.groupCount(),
                      .where = outcome.where.file.empty() ? Location{subject.source.file} : outcome.where,
                      .reason = outcome.message};
    if (outcome.ending == Ending::Unsupported) {
        coverage.state = Coverage::State::Unsupported;
    } else if (outcome.ending == Ending::GaveUp) {
        coverage.state = Coverage::State::GaveUp;
    } else if (coverage.groupsRun < coverage.groupsAsked) {
        coverage.state = history.full() ? Coverage::State::GaveUp : Coverage::State::Partial;
        if (history.full())
            coverage.reason = "there is no room to remember more accesses";
    } else if (history.ordering.guessed()) {
        coverage.state = Coverage::State::Partial;
        coverage.reason = "a chain of hand-overs was too long to follow, so it may hide a race";
    }
    return coverage;
}

} // namespace

Outcome sanitize(const Subject& subject, SanitizerReport& report, const SanitizeOptions& options) {
    History alone;
    History& history = options.level ? *options.level : alone;
    if (subject.kernel.threads() > Stamp::mostLanes || subject.kernel.sites.size() > Stamp::mostSites) {
        Outcome refusal{.ending = Ending::Unsupported,
                        .message = fmt::format(
                            "the sanitizer follows at most {} threads in a group, and {} lines and calls",
                            formatCount(Stamp::mostLanes), formatCount(Stamp::mostSites))};
        report.add(coverageOf(subject, refusal, history));
        return refusal;
    }
    const bool hasNan = std::ranges::count(report.findings, FindingKind::Nan, &Finding::kind) > 0;
    Sanitizer sanitizer(subject, options, history, options.firstNan && !hasNan);
    Outcome outcome = simulate(subject.kernel, subject.dispatch, sanitizer);
    sanitizer.moveTo(report);
    report.add(coverageOf(subject, outcome, history));
    return outcome;
}

} // namespace gpulab::sim
