#include "sim/cost/group_recorder.h"
#include "sim/run/program.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <numeric>

namespace gpulab::sim {
namespace {

// Budgets are in the interpreter's steps and not in time, so that every machine takes the same sample.
constexpr double usualSteps = 3e6;
constexpr double stepsForUnevenGroups = 8e7;
constexpr std::uint64_t mostStepsOfGroup = 1'500'000'000;
constexpr std::uint64_t mostStepsOfWaitingGroup = 60'000'000;
constexpr std::size_t usualGroups = 48, mostGroups = 768, keptTraces = 8;
constexpr double wantedPrecision = 0.025;

constexpr double registersOfUnit = 65536;
constexpr double sharedBytesOfDriver = 1024;

/// Going round in steps of this visits every group once, and spreads any first few evenly over the grid.
std::uint64_t strideFor(const Dispatch& dispatch) {
    const std::uint64_t count = dispatch.groupCount(), across = dispatch.groups[0];
    const auto part = [](std::uint64_t whole, double share) {
        return static_cast<std::uint64_t>(std::round(static_cast<double>(whole) * share));
    };
    std::uint64_t stride = across < count ? part(count / across, 0.56984) * across + part(across, 0.754878)
                                          : part(count, 0.618034);
    while (std::gcd(stride, count) != 1)
        ++stride;
    return stride;
}

class Sampler {
public:
    Sampler(const std::shared_ptr<const MachineCode>& code, const Dispatch& dispatch, const Card& card,
            double effort, bool inOrder)
        : code_(*code), dispatch_(dispatch), card_(card), effort_(effort), inOrder_(inOrder),
          count_(dispatch.groupCount()), workload_{code, static_cast<double>(count_)},
          recorder_(*code, dispatch,
                    card.l1Bytes /
                        std::min(residentGroups(*code, card), std::ceil(workload_.groups / card.units))) {}

    Workload run() {
        // The two ends often differ from the rest, so each stands only for itself.
        if (!take(0) || (count_ > 1 && !inOrder_ && !take(count_ - 1)))
            return workload_;
        ends_ = records_.size();
        const std::uint64_t stride = inOrder_ ? 1 : strideFor(dispatch_);
        for (std::uint64_t group = stride % count_; records_.size() < count_ && wantsMore();
             group = (group + stride) % count_)
            if ((inOrder_ || group != count_ - 1) && !take(group))
                return workload_;
        scaleUp();
        describeObjects();
        keepTraces();
        return std::move(workload_);
    }

private:
    bool take(std::uint64_t group) {
        const bool mayWait = code_.kernel.program->waitsForGroups && !inOrder_;
        std::optional<GroupRecord> record =
            recorder_.record(group, mayWait ? mostStepsOfWaitingGroup : mostStepsOfGroup);
        if (!record) {
            const Outcome& outcome = recorder_.outcome();
            workload_.whyUnknown =
                outcome.ending == Ending::GaveUp
                    ? fmt::format(
                          "the loop at line {} is endless or too long to follow, or waits for a later group",
                          outcome.where.line)
                    : outcome.message;
            return false;
        }
        for (Pc pc = 0; pc < code_.code.size(); ++pc)
            record->trace.instructions +=
                code_.code[pc].work[Unit::Issue] * record->counts[code_.code[pc].issuedWith].warps;
        steps_ += static_cast<double>(record->steps);
        records_.push_back(std::move(*record));
        return true;
    }

    bool wantsMore() const {
        const std::size_t taken = records_.size() - ends_;
        if (taken == 0 || (taken < 3 && steps_ < stepsForUnevenGroups * effort_))
            return true;
        if (steps_ < usualSteps * effort_ && static_cast<double>(taken) < usualGroups * effort_)
            return true;
        double sum = 0, squares = 0;
        for (const GroupRecord& record : records_) {
            sum += record.trace.instructions;
            squares += record.trace.instructions * record.trace.instructions;
        }
        const auto all = static_cast<double>(records_.size());
        const double variance = squares / all - sum * sum / all / all;
        return std::sqrt(variance / all) > wantedPrecision * sum / all &&
               steps_ < stepsForUnevenGroups * effort_ && taken < mostGroups;
    }

    /// A texture's format is not known before the launch.
    Work withTexels(const MachineInstruction& each, Pc pc) const {
        Work work = each.work;
        if (work[Unit::Texture] + work[Unit::Image] == 0)
            return work;
        const TextureFormat& format =
            *dispatch_.images.at(code_.kernel.objects[code_.accesses[each.access].object].name).format;
        for (const Unit unit : {Unit::Texture, Unit::Image})
            work[unit] *= std::max(1.0, format.deviceBytes / 6.0);
        // The kernel's own code turns an image's whole numbers into fractions.
        if (code_.kernel.program->code[pc].op == Op::ImageLoad && work[Unit::Image] > 0 &&
            (format.scalar == Scalar::Unorm8 || format.scalar == Scalar::Unorm16)) {
            const int channels = std::popcount(each.usedWords & ((1U << format.channels) - 1));
            work[Unit::Special] += channels;
            work[Unit::Issue] += 2 * channels;
        }
        return work;
    }

    void count(const MachineInstruction& each, const Work& work, const GroupRecord::Count& issued,
               const GroupRecord::Count& ran) {
        Workload::Line& line = workload_.lines[each.line];
        line.work.add(work, issued.warps);

        const double lanes = each.hoisted ? issued.lanes : ran.lanes;
        line.laneInstructions += work[Unit::Issue] * lanes;
        line.flops += each.flops * lanes;
        line.integerOperations += each.integerOperations * lanes;
    }

    void scaleUp() {
        std::vector<GroupRecord::Count> counts(code_.code.size());
        workload_.accesses.resize(code_.accesses.size());
        workload_.lines.resize(code_.lines.size());
        for (std::size_t i = 0; i < records_.size(); ++i) {
            GroupRecord& record = records_[i];
            const double weight = record.trace.weight =
                i < ends_
                    ? 1
                    : static_cast<double>(count_ - ends_) / static_cast<double>(records_.size() - ends_);
            for (Pc pc = 0; pc < counts.size(); ++pc)
                counts[pc] = {counts[pc].warps + weight * record.counts[pc].warps,
                              counts[pc].lanes + weight * record.counts[pc].lanes};
            for (std::size_t access = 0; access < record.accesses.size(); ++access)
                workload_.accesses[access].add(record.accesses[access], weight);
            workload_.steps += weight * static_cast<double>(record.steps);
        }
        for (const MachineInstruction& each : code_.prologue)
            count(each, each.work, counts.back(), counts.back());
        for (Pc pc = 0; pc < counts.size(); ++pc)
            count(code_.code[pc], withTexels(code_.code[pc], pc), counts[code_.code[pc].issuedWith],
                  counts[pc]);
    }

    double newBytes(const std::vector<TrafficTally>& accesses, ObjectId object) const {
        double blocks = 0;
        for (std::size_t i = 0; i < accesses.size(); ++i)
            blocks += code_.accesses[i].object == object ? accesses[i][Traffic::NewBlocks] : 0;
        return blocks * memoryBlockBytes;
    }

    void describeObjects() {
        // Where tickets choose the places, a sample takes only the first.
        const bool hasTickets = inOrder_ || std::ranges::any_of(code_.accesses, [&](const AccessSite& site) {
                                    return site.kind == AccessKind::Atomic &&
                                           code_.steering.contains(site.object) &&
                                           recorder_.size(site.object) > 0;
                                });
        bool mayThrash = false;
        for (ObjectId id = 0; id < code_.kernel.objects.size(); ++id) {
            Workload::Object& object = workload_.objects.emplace_back();
            const bool isAtomic = std::ranges::any_of(code_.accesses, [&](const AccessSite& site) {
                return site.object == id && site.kind == AccessKind::Atomic;
            });
            object.span = hasTickets && !isAtomic
                              ? recorder_.size(id)
                              : std::min(recorder_.span(id), recorder_.size(id) + cacheLineBytes);
            const double touched = newBytes(workload_.accesses, id);
            object.footprint = std::min(touched, object.span);
            object.ownBytes =
                std::min(recorder_.ownBytes(id), static_cast<double>(code_.kernel.objects[id].layout.size));
            mayThrash |= touched > 1.2 * object.span && object.span > card_.l2Bytes / 4;
        }
        findHotSpots();
        if (mayThrash && !inOrder_)
            findSharing();
    }

    void findHotSpots() {
        struct Spot {
            double turns = 0, scaled = 0;
            std::size_t groups = 0;
        };
        std::map<std::pair<ObjectId, std::uint32_t>, Spot> spots;
        for (const GroupRecord& record : records_)
            for (const auto& [place, turns] : record.atomicTurns) {
                Spot& spot = spots[place];
                spot = {spot.turns + turns, spot.scaled + turns * record.trace.weight, spot.groups + 1};
            }
        // A place that few of the sample chose says nothing of the other groups.
        for (const auto& [place, spot] : spots) {
            double& most = workload_.objects[place.first].hotTurns;
            most = std::max(most, spot.groups >= 3 && 4 * spot.groups >= records_.size() ? spot.scaled
                                                                                         : spot.turns);
        }
    }

    /// Compares one group with those that would run beside it.
    void findSharing() {
        const std::uint64_t middle = count_ * 3 / 8, across = dispatch_.groups[0];
        const std::optional<GroupRecord> own = recorder_.record(middle, mostStepsOfGroup);
        if (!own)
            return;
        std::vector<std::uint64_t> distances{1, across, 2, 4, 8, 16, 32, 64, 128, 256, 512,
                                             3, 5,      6, 7, 9, 10, 11, 12, 13,  14,  15};
        distances.resize(
            std::clamp(static_cast<std::size_t>(usualSteps * 4 * effort_ / static_cast<double>(own->steps)),
                       std::size_t{2}, distances.size()));
        for (const std::uint64_t distance : distances)
            if (middle + distance < count_)
                recorder_.record(middle + distance, mostStepsOfGroup, true);
        for (ObjectId id = 0; id < workload_.objects.size(); ++id)
            workload_.objects[id].sharing =
                std::min(1.0, recorder_.cache().blocksShared(id) * memoryBlockBytes /
                                  std::max(newBytes(own->accesses, id), 1.0));
    }

    /// The middle one of each equal share of the groups, by length, and the longest.
    void keepTraces() {
        std::ranges::stable_sort(records_, {},
                                 [](const GroupRecord& record) { return record.trace.instructions; });
        const bool even = records_.back().trace.instructions < 1.02 * records_.front().trace.instructions;
        const double share = workload_.groups / (even ? 2 : keptTraces);
        double before = 0;
        for (GroupRecord& record : records_) {
            const double after = before + record.trace.weight;
            record.trace.weight =
                share * (std::floor(after / share + 0.5) - std::floor(before / share + 0.5));
            before = after;
            if (record.trace.weight > 0 || &record == &records_.back())
                workload_.traces.push_back(std::move(record.trace));
        }
    }

    const MachineCode& code_;
    const Dispatch& dispatch_;
    const Card& card_;
    double effort_;
    bool inOrder_;
    std::uint64_t count_;
    Workload workload_;
    GroupRecorder recorder_;
    std::vector<GroupRecord> records_;
    std::size_t ends_ = 0;
    double steps_ = 0;
};

} // namespace

double residentGroups(const MachineCode& code, const Card& card) {
    const double threads = code.warps() * warpLanes, registers = std::ceil(code.registers / 8.0) * 8;
    const double shared = static_cast<double>(code.sharedBytes) + sharedBytesOfDriver;
    // Shared memory is carved out of L1, and only OpenGL's driver keeps it small.
    const double room =
        isCFamily(code.kernel.language) ? std::max(card.sharedBytes, 0.875 * card.l1Bytes) : card.sharedBytes;
    return std::max(1.0, std::floor(std::min({card.residentGroups, card.residentThreads / threads,
                                              registersOfUnit / (registers * threads), room / shared})));
}

Workload sampleWorkload(const std::shared_ptr<const MachineCode>& code, const Dispatch& dispatch,
                        const Card& card, double effort) {
    if (dispatch.groupCount() == 0)
        return {code};
    Workload spread = Sampler(code, dispatch, card, effort, false).run();
    // A group may have waited for one before it.
    if (spread.whyUnknown.empty() || !code->kernel.program->waitsForGroups)
        return spread;
    return Sampler(code, dispatch, card, effort, true).run();
}

} // namespace gpulab::sim
