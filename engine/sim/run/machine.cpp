#include "sim/run/machine.h"

#include <bit>
#include <cmath>
#include <utility>

namespace gpulab::sim {
namespace {

constexpr std::uint64_t stepsPerInstruction = 16;
constexpr std::uint64_t stepsBetweenReports = 1 << 24;

/// Unwinds a run whose Outcome is settled.
struct Stopped : std::exception {};

} // namespace

Outcome simulate(const Kernel& kernel, const Dispatch& dispatch, Observer& observer) {
    if (kernel.unsupported)
        return {.ending = Ending::Unsupported,
                .where = kernel.unsupported->where,
                .message = kernel.unsupported->message};
    if (!std::has_single_bit(dispatch.subgroupSize) || dispatch.subgroupSize > 128)
        failInput({}, fmt::format("the subgroup size must be a power of two up to 128, not {}",
                                  dispatch.subgroupSize));
    return Machine(kernel, dispatch, observer).run();
}

Outcome simulate(const Kernel& kernel, const Dispatch& dispatch) {
    Observer nobody;
    return simulate(kernel, dispatch, nobody);
}

Machine::Machine(const Kernel& kernel, const Dispatch& dispatch, Observer& observer)
    : kernel_(kernel), program_(*kernel.program), dispatch_(dispatch), observer_(observer),
      groupsToRun_(dispatch.onlyGroups.empty() ? dispatch.groupCount() : dispatch.onlyGroups.size()),
      stride_(kernel.threads()), registers_((program_.endReg - program_.lowestReg) * stride_),
      rowZero_(registers_.data() + -program_.lowestReg * stride_), offsets_(stride_),
      shiftedOffsets_(stride_) {
    for (const auto& [reg, value] : program_.constants)
        std::fill_n(row(reg), stride_, value);
    setBuiltIns(false);
    bindMemory();
    if (observer.wantsUnset())
        unset_.emplace(kernel, dispatch, observer, rowZero_);
}

Outcome Machine::run() {
    try {
        for (std::uint64_t i = 0; i < groupsToRun_ && dispatch_.groupCount() > 0; ++i) {
            group_ = dispatch_.onlyGroups.empty() ? i : dispatch_.onlyGroups[i];
            runGroup();
            ++outcome_.groupsDone;
            reportProgress();
        }
    } catch (const Stopped&) {
        return outcome_;
    }
    return outcome_;
}

void Machine::runGroup() {
    resetGroup();
    observer_.beginGroup(*this);
    if (unset_)
        unset_->beginGroup();
    watchesNans_ = observer_.wantsNans();
    traced_ = observer_.tracedLane();
    for (;;) {
        const Instruction& instruction = program_.code[pc_];
        outcome_.steps += stepsPerInstruction + active().size();
        if (traced_)
            traceLine(instruction);
        if (unset_)
            unset_->step(instruction, active());
        if (instruction.op == Op::End)
            break;
        if (instruction.op != Op::Jump && instruction.op != Op::Branch) {
            execute(instruction);
            ++pc_;
            continue;
        }
        const Pc next = instruction.op == Op::Jump
                            ? front_.jump(instruction.detail)
                            : front_.branch(row(instruction.a), instruction.detail, instruction.otherwise);
        if (std::exchange(pc_, next) >= next)
            beforeNextRound(next);
    }
    observer_.endGroup(*this);
}

void Machine::execute(const Instruction& instruction) {
    switch (instruction.op) {
    case Op::Compute: return compute(instruction);
    case Op::Divide: {
        const auto byZero = [&](Lane lane) { return number(instruction.b, lane, instruction.wide) == 0; };
        if (const Lanes lanes = filter(active(), bad_, byZero); !lanes.empty())
            observer_.divisionByZero(instruction.site, lanes);
        return compute(instruction);
    }
    case Op::Clear:
    case Op::Declare: return clear(instruction.to, instruction.detail);
    case Op::Barrier: {
        Barrier barrier = program_.barriers[instruction.detail];
        barrier.lanes = active();
        return observer_.barrier(barrier);
    }
    case Op::Load: return load(instruction);
    case Op::Store: return store(instruction);
    case Op::Atomic: {
        const Address& address = program_.addresses[instruction.detail];
        return atomic(instruction, {.object = address.object,
                                    .lanes = locate(address, AccessKind::Atomic, instruction.site),
                                    .coherent = address.coherent});
    }
    case Op::ArrayLength: {
        const Address& address = program_.addresses[instruction.detail];
        requireBound(address.object, instruction.site);
        return forEachLane(active(),
                           [to = row(instruction.to), length = lengthOf(address, address.indices[0])](
                               std::size_t lane) { to[lane] = length; });
    }
    case Op::ImageLoad: return imageLoad(instruction);
    case Op::ImageStore: return imageStore(instruction);
    case Op::ImageAtomic: return imageAtomic(instruction);
    case Op::ImageSize: return imageSize(instruction);
    case Op::Sample:
    case Op::Gather: return sample(instruction);
    case Op::Reduce:
    case Op::InclusiveScan:
    case Op::ExclusiveScan: return fold(instruction);
    case Op::Shuffle: return shuffle(instruction);
    case Op::Jump:
    case Op::Branch:
    case Op::End: return;
    }
}

void Machine::compute(const Instruction& instruction) {
    instruction.operation(
        {row(instruction.to), row(instruction.a), row(instruction.b), row(instruction.c), stride_, active()});
    if (watchesNans_ && instruction.floatOperands > 0)
        findNans(instruction);
}

void Machine::findNans(const Instruction& instruction) {
    const auto isNan = [&](Reg reg, Lane lane) {
        return instruction.wide ? std::isnan(std::bit_cast<double>(number(reg, lane, true)))
                                : std::isnan(std::bit_cast<float>(row(reg)[lane]));
    };
    const std::array operands{instruction.a, instruction.b, instruction.c};
    const Lanes lanes = filter(active(), bad_, [&](Lane lane) {
        return isNan(instruction.to, lane) &&
               std::none_of(operands.begin(), operands.begin() + instruction.floatOperands,
                            [&](Reg operand) { return isNan(operand, lane); });
    });
    if (lanes.empty())
        return;
    observer_.madeNan(instruction.site, lanes, instruction.name);
    watchesNans_ = observer_.wantsNans();
}

void Machine::clear(Reg first, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
        forEachLane(active(), [to = row(first) + i * stride_](std::size_t lane) { to[lane] = 0; });
    outcome_.steps += count * active().size();
}

void Machine::traceLine(const Instruction& instruction) {
    if (instruction.silent || instruction.site == tracedSite_ || kernel_.sites[instruction.site].generated ||
        !std::ranges::binary_search(active(), traced_))
        return;
    tracedSite_ = instruction.site;
    tracedPc_ = pc_;
    observer_.line(instruction.site);
}

void Machine::beforeNextRound(Pc loopStart) {
    // A loop on one line would otherwise show as a single step.
    if (traced_ && tracedPc_ <= loopStart && std::ranges::binary_search(active(), traced_) &&
        !kernel_.sites[program_.code[loopStart].site].generated)
        tracedSite_ = noSite;
    if (outcome_.steps >= nextReport_)
        reportProgress();

    // Loops inside the endless one go round too, so we watch for a while before we lay the blame.
    const std::uint64_t spent = outcome_.steps - stepsBeforeGroup_;
    if (spent > dispatch_.stepBudget - dispatch_.stepBudget / 4)
        outermostLoop_ = std::min(outermostLoop_, loopStart);
    if (spent <= dispatch_.stepBudget)
        return;
    const Uint3 thread = coordinatesOf(active().front(), kernel_.groupSize), group = id();
    stop(Ending::GaveUp, program_.code[outermostLoop_].site,
         fmt::format("the simulator gave up on this loop in thread ({}, {}, {}) of group ({}, {}, {}): it is "
                     "endless or very long, or it waits for another thread or group",
                     thread[0], thread[1], thread[2], group[0], group[1], group[2]));
}

void Machine::reportProgress() {
    nextReport_ = outcome_.steps + stepsBetweenReports;
    const bool wanted = !dispatch_.progress || dispatch_.progress(outcome_.groupsDone, groupsToRun_);
    if ((!wanted || observer_.satisfied()) && outcome_.groupsDone < groupsToRun_)
        stop(Ending::Cancelled);
}

void Machine::stop(Ending ending, SiteId site, std::string message) {
    outcome_.ending = ending;
    if (site != noSite)
        outcome_.where = kernel_.sites[site].where;
    outcome_.message = std::move(message);
    throw Stopped();
}

} // namespace gpulab::sim
