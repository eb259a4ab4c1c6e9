#include "sim/cost/timing_model.h"

#include "sim/cost/latency.h"
#include "sim/cost/warp_request.h"
#include "sim/run/program.h"

#include <cmath>

namespace gpulab::sim {
namespace {

constexpr double msPerNs = 1e-6;

/// The time that one part of the card needs for a launch, by line.
struct Demand {
    Limit limit;
    std::vector<double> ns;
    double total() const { return std::accumulate(ns.begin(), ns.end(), 0.0); }
};

/// Gives the norm of the times, and leaves in their place each one's share of it.
double shareNorm(std::vector<double>& times, double order) {
    const double largest = std::max(std::ranges::max(times), 1e-9);
    double powers = 0;
    for (double& time : times)
        powers += time = std::pow(time / largest, order);
    for (double& time : times)
        time /= std::max(powers, 1e-9);
    return largest * std::pow(powers, 1 / order);
}

/// What becomes of the traffic that leaves a group for one object.
struct Fate {
    double leavesUnit = 1;   ///< The share of loads that no other group has brought into L1.
    double readShare = 0;    ///< Of what is new to a group, the share that L2 does not hold.
    double writtenBytes = 0; ///< To memory,
    double fillBytes = 0;    ///< and from there, to complete blocks that are written in part.
};

/// Each part of the card could do its share of a launch in some time. The launch takes a norm of those times.
class TimingModel {
public:
    TimingModel(const Workload& workload, const Card& card)
        : work_(workload), code_(*workload.code), card_(card),
          perUnit_(std::ceil(workload.groups / card.units)),
          resident_(std::min(residentGroups(code_, card), perUnit_)) {
        for (const std::vector<Location>& calls : code_.lines)
            profile_.lines.push_back({calls[0]});
    }

    Profile run() {
        for (const Workload::Object& object : work_.objects)
            footprint_ += object.footprint;
        for (ObjectId id = 0; id < work_.objects.size(); ++id)
            fates_.push_back(fateOf(id));
        addUnits();
        const std::size_t ofUnits = demands_.size();
        addMemory();
        addLatency();
        combine(ofUnits);
        count();
        Profile callers;
        for (std::size_t line = 0; line < code_.lines.size(); ++line)
            for (const Location& caller : std::span(code_.lines[line]).subspan(1))
                callers.lines.push_back({.where = caller, .calledMs = profile_.lines[line].ms.sum()});
        Profile merged;
        merged.add(profile_);
        merged.add(callers);
        return merged;
    }

private:
    Demand none(Limit limit) const { return {limit, std::vector<double>(code_.lines.size())}; }
    Space spaceOf(const AccessSite& site) const { return code_.kernel.objects[site.object].space; }
    /// Of alternatives that are one limit to the user, only the worst counts.
    void addWorst(std::initializer_list<Demand> demands) {
        demands_.push_back(std::ranges::max(demands, {}, &Demand::total));
    }

    /// For data that comes round again after so many bytes.
    double missRate(double bytes) const { return std::clamp(2 * (bytes / card_.l2Bytes - 1), 0.0, 1.0); }

    double total(ObjectId object, bool loads, Traffic traffic) const {
        double sum = 0;
        for (std::size_t i = 0; i < code_.accesses.size(); ++i)
            if (code_.accesses[i].object == object && (code_.accesses[i].kind == AccessKind::Load) == loads)
                sum += work_.accesses[i][traffic];
        return sum;
    }

    Fate fateOf(ObjectId id) const {
        const Workload::Object& object = work_.objects[id];
        const MemoryObject& declared = code_.kernel.objects[id];
        if (object.ownBytes > 0) {
            const double inUnit = object.ownBytes * resident_ * code_.kernel.threads();
            return {std::max(0.0, 1 - card_.l1Bytes / inUnit),
                    std::max(0.0, 1 - card_.l2Bytes / (inUnit * std::min(card_.units, work_.groups)))};
        }
        if (object.footprint == 0)
            return {0};
        const double loaded = total(id, true, Traffic::NewBlocks) * memoryBlockBytes,
                     stored = total(id, false, Traffic::NewBlocks) * memoryBlockBytes;
        const double kept = std::min(1.0, object.lastFootprint / object.footprint) *
                            (1 - missRate(object.distance + std::max(object.lastFootprint, object.footprint) +
                                          (footprint_ - object.footprint) / 2));
        const double again = std::max(0.0, (loaded + stored) * (1 - object.sharing) - object.footprint);
        // Between two uses of a block, the rest of the object passes by, and a like share of all else.
        const double between =
            object.footprint + (footprint_ - object.footprint) * object.footprint / (loaded + stored);
        const bool isRandom = total(id, true, Traffic::Pages) + total(id, false, Traffic::Pages) > 0;
        const double missed = isRandom ? std::max(0.0, 1 - card_.l2Bytes / between) : missRate(between);
        const double share = (object.footprint * (1 - kept) + again * missed) / (loaded + stored);

        Fate fate{.readShare = share};
        // What is stored after being loaded was not new to the group, and goes back all the same.
        const double dirty = std::min(loaded + stored, total(id, false, Traffic::Sectors) * memoryBlockBytes);
        fate.writtenBytes = share * dirty;
        fate.fillBytes =
            share * stored *
            std::clamp(2 * (1 - total(id, false, Traffic::UsefulBytes) / std::max(share * stored, 1.0)), 0.0,
                       1.0);
        // Each multiprocessor fetches a small table just once.
        if (!declared.written && loaded > 0)
            fate.leavesUnit = 1 - std::min(1.0, card_.l1Bytes / object.span) *
                                      std::max(0.0, 1 - object.span * card_.units / loaded);
        return fate;
    }

    /// How much of the launch's work the busiest multiprocessor gets.
    double busiestShare() const {
        double instructions = 0;
        for (const GroupTrace& trace : work_.traces)
            instructions += trace.instructions * trace.weight;
        // Groups that take work from a queue share it out, though the first of a sample takes it all.
        const double longest = code_.kernel.program->waitsForGroups
                                   ? 0
                                   : work_.traces.back().instructions / std::max(instructions, 1.0);
        return std::max(perUnit_ / work_.groups, std::min(longest, 1.0));
    }

    void addUnits() {
        const double share = busiestShare();
        const auto ofUnit = [&](Limit limit, Unit unit, double ns) {
            Demand demand = none(limit);
            for (std::size_t line = 0; line < demand.ns.size(); ++line)
                demand.ns[line] = work_.lines[line].work[unit] * ns * share;
            return demand;
        };
        addWorst({ofUnit(Limit::Arithmetic, Unit::Issue, card_.issue),
                  ofUnit(Limit::Arithmetic, Unit::Integer, card_.integer),
                  ofUnit(Limit::Arithmetic, Unit::Multiply, card_.multiply),
                  ofUnit(Limit::Arithmetic, Unit::Special, card_.special),
                  ofUnit(Limit::Arithmetic, Unit::Fp64, card_.fp64)});
        addWorst({ofUnit(Limit::Textures, Unit::Texture, card_.texture),
                  ofUnit(Limit::Textures, Unit::Image, card_.image)});
        demands_.push_back(ofUnit(Limit::Barriers, Unit::Barrier, card_.barrier));

        // Shared memory and L1 are the same banks.
        Demand banks = ofUnit(Limit::SharedMemory, Unit::Shuffle, card_.shuffle);
        double cached = 0;
        for (std::size_t i = 0; i < code_.accesses.size(); ++i) {
            const double ns = work_.accesses[i][Traffic::Rounds] * card_.bank * share;
            banks.ns[code_.accesses[i].line] += ns;
            cached += spaceOf(code_.accesses[i]) == Space::Shared ? 0 : ns;
        }
        banks.limit = 2 * cached > banks.total() ? Limit::L1 : Limit::SharedMemory;
        addWorst({banks, ofUnit(Limit::Atomics, Unit::SharedAtomic, card_.sharedAtomic)});
    }

    void addMemory() {
        Demand sectors = none(Limit::L2), requests = sectors, memory = none(Limit::Bandwidth),
               pages = none(Limit::Pages);
        Demand atomics = none(Limit::Atomics), queue = atomics, writes = memory;
        for (std::size_t i = 0; i < code_.accesses.size(); ++i) {
            const auto [line, id, kind] = code_.accesses[i];
            const TrafficTally& traffic = work_.accesses[i];
            const Workload::Object& object = work_.objects[id];
            const Fate& fate = fates_[id];
            const Space space = spaceOf(code_.accesses[i]);
            Counts& counts = profile_.lines[line].counts;
            const double leaves = kind == AccessKind::Load || space == Space::Local ? fate.leavesUnit : 1;
            const double far =
                traffic[space == Space::Local ? Traffic::Sectors : Traffic::FarSectors] * leaves;
            counts[Count::L2Bytes] += far * sectorBytes;
            const double inPart = kind == AccessKind::Store ? traffic[Traffic::PartSectors] : 0;
            sectors.ns[line] += (far - inPart) * (kind == AccessKind::Load ? card_.l2Read : card_.l2Write) +
                                inPart * card_.l2PartWrite;
            requests.ns[line] += traffic[Traffic::FarLines] * leaves * card_.l2Request;
            if (space == Space::Local) {
                counts[Count::MemoryBytes] += far * sectorBytes * fate.readShare;
                memory.ns[line] += far * sectorBytes * fate.readShare * card_.ownArray;
            }
            if (object.span == 0)
                continue;
            if (space == Space::Buffer)
                pages.ns[line] +=
                    traffic[Traffic::Pages] * leaves *
                    (std::max(0.0, 1 - card_.nearPagesBytes / object.span) * card_.nearPageMiss +
                     std::max(0.0, 1 - card_.farPagesBytes / object.span) * card_.farPageMiss);
            const double part =
                kind == AccessKind::Load
                    ? 0
                    : traffic[Traffic::Sectors] / std::max(total(id, false, Traffic::Sectors), 1.0);
            const double fresh = traffic[Traffic::NewBlocks] * memoryBlockBytes * fate.readShare;
            const double read = kind == AccessKind::Store ? part * fate.fillBytes : fresh,
                         written = part * fate.writtenBytes;
            memory.ns[line] += read * card_.memoryRead + written * card_.memoryCopy;
            writes.ns[line] += written * card_.memoryWrite;
            counts[Count::MemoryBytes] += read + written;
            counts[Count::L1Hits] += kind == AccessKind::Load ? traffic[Traffic::Sectors] - far : 0;
            if (kind != AccessKind::Atomic)
                continue;
            // If the sample found no hot spot, the turns are at least spread evenly. A few lines share one
            // queue.
            const double all = total(id, false, Traffic::FarSectors),
                         hottest = std::max(object.hotTurns, all * cacheLineBytes / object.span);
            const double turns = part * std::min(all, hottest * std::max(1.0, card_.atomicLines));
            atomics.ns[line] += far * card_.atomic;
            queue.ns[line] += turns * card_.atomicSame;
            counts[Count::AtomicTurns] += part * hottest;
        }
        // A few multiprocessors have only their own share of the way to L2.
        for (Demand* demand : {&sectors, &requests})
            for (double& ns : demand->ns)
                ns *= busiestShare() * card_.units;
        // They all pass through the same queues, so they do not hinder each other as separate parts do.
        addWorst({sectors, requests, memory, writes, pages, atomics, queue});
    }

    void addLatency() {
        std::vector<double> firstLatency;
        for (const Fate& fate : fates_) {
            // A warp waits for the last of its sectors.
            const double far =
                std::lerp(card_.l2Latency, card_.memoryLatency, std::min(1.0, 2 * fate.readShare));
            firstLatency.push_back(std::lerp(card_.l1Latency, far, std::min(1.0, 4 * fate.leavesUnit)));
        }
        Demand demand = none(Limit::Latency);
        const double waves = perUnit_ / resident_;
        const bool sharesWork = code_.kernel.program->waitsForGroups;
        for (const GroupTrace& trace : work_.traces) {
            // The last wave lasts as long as its longest group.
            const double times = trace.weight / work_.groups * (sharesWork ? waves : waves - 1) +
                                 (&trace == &work_.traces.back() && !sharesWork ? 1 : 0);
            const Lifetime life = times > 0 ? lifetimeOf(trace, code_, card_, firstLatency) : Lifetime{};
            for (std::size_t line = 0; line < life.byLine.size(); ++line)
                demand.ns[line] += times * life.byLine[line];
            loadNs_ += times * life.forLoads;
        }
        demands_.push_back(demand);
    }

    /// The demands are those of the multiprocessor's parts, then memory's, and last the latency.
    void combine(std::size_t ofUnits) {
        std::vector<double> times;
        std::ranges::transform(demands_, std::back_inserter(times), &Demand::total);
        const double waiting = std::max(times.back(), 1e-9);
        std::vector<double> parts(times.begin(), times.begin() + static_cast<std::ptrdiff_t>(ofUnits));
        const double ofUnit = shareNorm(parts, card_.unitOverlap);
        std::vector<double> all{ofUnit, times[ofUnits], times.back(), work_.groups * card_.groupStart};
        // The warps of one group wait at a barrier together, so only other groups can fill that time.
        const double ms =
            msPerNs *
            shareNorm(all, code_.hasBarriers ? std::lerp(card_.overlap, 1.0, 1 / resident_) : card_.overlap);
        for (std::size_t i = 0; i < demands_.size(); ++i) {
            const double own = ms * (i < ofUnits ? all[0] * parts[i] : all[1 + i - ofUnits]);
            profile_.ms[demands_[i].limit] += own;
            for (std::size_t line = 0; line < code_.lines.size() && times[i] > 0; ++line)
                profile_.lines[line].ms[demands_[i].limit] += own * demands_[i].ns[line] / times[i];
        }
        profile_.ms[Limit::GroupStarts] = ms * all.back();
        profile_.counts[Count::WaitMs] = profile_.ms[Limit::Latency] * loadNs_ / waiting;
    }

    void count() {
        for (std::size_t i = 0; i < code_.accesses.size(); ++i) {
            const AccessSite& site = code_.accesses[i];
            const TrafficTally& traffic = work_.accesses[i];
            Counts& counts = profile_.lines[site.line].counts;
            counts[Count::Atomics] += site.kind == AccessKind::Atomic ? traffic[Traffic::Lanes] : 0;
            if (spaceOf(site) == Space::Shared) {
                counts[Count::SharedRounds] += traffic[Traffic::Rounds];
                counts[Count::BankConflicts] += traffic[Traffic::Rounds] - traffic[Traffic::IdealRounds];
            } else if (work_.objects[site.object].span > 0 && site.kind != AccessKind::Atomic) {
                const bool loads = site.kind == AccessKind::Load;
                counts[loads ? Count::ReadSectors : Count::WrittenSectors] += traffic[Traffic::Sectors];
                counts[loads ? Count::ReadBytes : Count::WrittenBytes] += traffic[Traffic::UsefulBytes];
            }
        }
        for (std::size_t i = 0; i < work_.lines.size(); ++i) {
            const Workload::Line& line = work_.lines[i];
            Counts& counts = profile_.lines[i].counts;
            counts[Count::Instructions] = line.work[Unit::Issue];
            counts[Count::LaneInstructions] = line.laneInstructions;
            counts[Count::SpecialInstructions] = line.work[Unit::Special];
            counts[Count::Flops] = line.flops;
            counts[Count::IntegerOperations] = line.integerOperations;
            counts[Count::Barriers] = line.work[Unit::Barrier];
            profile_.counts.add(counts);
        }
        const double warps = work_.groups * code_.warps(),
                     atOnce = std::min(work_.groups, resident_ * card_.units) * code_.warps();
        profile_.counts[Count::Groups] = work_.groups;
        profile_.counts[Count::Warps] = warps;
        profile_.counts[Count::Occupancy] =
            warps * atOnce * warpLanes / (card_.residentThreads * card_.units);
    }

    const Workload& work_;
    const MachineCode& code_;
    const Card& card_;
    double perUnit_, resident_; ///< Groups.
    double footprint_ = 0;
    double loadNs_ = 0;
    std::vector<Fate> fates_;
    std::vector<Demand> demands_;
    Profile profile_;
};

} // namespace

Profile predict(const Workload& workload, const Card& card) {
    if (!workload.whyUnknown.empty())
        return {.whyUnknown = workload.whyUnknown};
    Profile profile = workload.groups > 0 ? TimingModel(workload, card).run() : Profile{};
    profile.ms[Limit::Launch] = (workload.indirect ? card.indirectLaunch : card.launch) * msPerNs;
    profile.counts[Count::Launches] = 1;
    return profile;
}

Profile predict(const Transfer& transfer, const Card& card) {
    Profile profile;
    profile.ms[Limit::Launch] = card.launch * msPerNs;
    profile.ms[Limit::Bandwidth] = transfer.bytes * card.*transfer.nsPerByte * msPerNs;
    profile.counts[Count::Launches] = 1;
    profile.counts[Count::MemoryBytes] = transfer.bytes;
    return profile;
}

} // namespace gpulab::sim
