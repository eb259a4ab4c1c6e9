#include "sim/run/machine.h"

#include "sim/run/simd.h"

#include <atomic>
#include <cmath>
#include <memory>
#include <utility>

namespace gpulab::sim {
namespace {

constexpr std::uint64_t stepsPerInstruction = 16;
constexpr std::uint64_t stepsPerSlice = 1 << 21;

/// After so many rounds that change nothing, a loop is taken to be waiting. Ordinary loops read shared memory
/// too, so loads say less than atomics.
std::uint32_t patienceWith(Polls polls) {
    return polls == Polls::Atomics ? 2 : 256;
}

/// Rows start on cache lines.
constexpr std::size_t lineWords = 16;

std::uint32_t* aligned(std::vector<std::uint32_t>& words) {
    void* start = words.data();
    std::size_t room = words.size() * 4;
    return static_cast<std::uint32_t*>(std::align(lineWords * 4, 0, start, room));
}

} // namespace

Machine::Machine(const Kernel& kernel, const Dispatch& dispatch, Observer* observer)
    : kernel_(kernel), program_(*kernel.program), dispatch_(dispatch), observer_(observer),
      threads_(LaneMask::upTo(kernel.threads())), stride_(threads_.end * blockLanes),
      registers_((program_.endReg - program_.lowestReg) * stride_ + lineWords),
      rowZero_(aligned(registers_) + -program_.lowestReg * stride_), offsets_(stride_),
      shiftedOffsets_(stride_) {
    for (const auto& [reg, value] : program_.constants)
        std::fill_n(row(reg), stride_, value);
    setFixedBuiltIns();
    bindMemory();
    front_.start(threads_, 0);
    for (const Instruction& instruction : program_.prologue)
        instruction.op <= Op::Divide ? compute(instruction) : execute(instruction);
    tellsInstructions_ = observer && observer->wantsInstructions();
    if (observer && observer->wantsUnset())
        unset_.emplace(kernel, dispatch, *observer, rowZero_, stride_);
}

void Machine::start(std::uint64_t group) {
    group_ = group;
    setGroupBuiltIns();
    const auto end = static_cast<Pc>(program_.code.size() - 1);
    front_.start(kernel_.fragment ? coverTile() : threads_, end);
    pc_ = lanes().empty() ? end : 0;
    sliceEnd_ = steps_ + stepsPerSlice;
    rounds_ = idleRounds_ = 0;
    overdue_ = false;
    outermost_ = latest_ = nullptr;
    for (const Preset& global : program_.globals)
        std::fill_n(row(global.reg), stride_, global.value);
    for (ObjectId id = 0; id < memory_.size(); ++id)
        if (kernel_.objects[id].space == Space::Shared)
            std::ranges::fill(memory_[id], '\0');
    if (!observer_)
        return;
    observer_->beginGroup(*this);
    if (unset_)
        unset_->beginGroup();
    watchesNans_ = observer_->wantsNans();
    traced_ = observer_->tracedLane();
    tracedSite_ = noSite;
}

Machine::State Machine::resume() {
    const Instruction* const code = program_.code.data();
    for (;;) {
        const Instruction& instruction = code[pc_];
        const Op op = instruction.op;
        if (front_.apart() &&
            (op >= Op::Reduce || (op == Op::Barrier && (program_.barriers[instruction.detail].waits ||
                                                        program_.barriers[instruction.detail].masked))))
            if (const std::optional<Pc> other = front_.hold(
                    pc_, op == Op::Barrier ? program_.barriers[instruction.detail].scope : Scope::Subgroup)) {
                pc_ = *other;
                continue;
            }
        steps_ += stepsPerInstruction + lanes().count;
        if (observer_)
            observeBefore(instruction);
        if (op <= Op::Divide) {
            compute(instruction);
            if (watchesNans_ && instruction.floatOperands > 0)
                findNans(instruction);
            ++pc_;
        } else if (op == Op::Jump || op == Op::Branch) {
            const Pc next =
                op == Op::Jump ? front_.jump(instruction.detail)
                               : front_.branch(row(instruction.a), instruction.detail, instruction.otherwise);
            if (std::exchange(pc_, next) >= next && instruction.loop != noSite)
                if (const std::optional<State> pause = beginRound(instruction))
                    return *pause;
        } else if (op != Op::End) {
            execute(instruction);
            if (tellsInstructions_ && isAccess(instruction))
                observer_->addressed(pc_, lanes(), offsets_.data());
            ++pc_;
        } else if (front_.apart()) {
            pc_ = front_.jump(pc_);
        } else {
            if (observer_)
                observer_->endGroup(*this);
            return State::Finished;
        }
    }
}

void Machine::execute(const Instruction& instruction) {
    switch (instruction.op) {
    case Op::Clear:
    case Op::Declare: return clear(instruction.to, instruction.detail);
    case Op::Barrier: return passBarrier(instruction);
    case Op::Trap: return trap(instruction);
    case Op::Print: return print(instruction);
    case Op::Load: return load(instruction);
    case Op::Store: return store(instruction);
    case Op::Atomic: {
        const Address& address = program_.addresses[instruction.detail];
        return atomic(instruction, locate(address, AccessKind::Atomic, instruction.site),
                      {.object = address.object, .coherent = address.coherent});
    }
    case Op::ArrayLength: {
        const Address& address = program_.addresses[instruction.detail];
        requireBound(address.object, instruction.site);
        return assign(row(instruction.to), lanes(),
                      [length = lengthOf(address, address.indices[0])](std::size_t) { return length; });
    }
    case Op::ImageLoad: return imageLoad(instruction);
    case Op::ImageStore:
        return program_.texels[instruction.detail].isTarget ? writeTarget(instruction)
                                                            : imageStore(instruction);
    case Op::ImageAtomic: return imageAtomic(instruction);
    case Op::ImageSize: return imageSize(instruction);
    case Op::Sample:
    case Op::Gather: return sample(instruction);
    case Op::Reduce:
    case Op::InclusiveScan:
    case Op::ExclusiveScan: return fold(instruction);
    case Op::Shuffle: return shuffle(instruction);
    case Op::Derivative: return derivative(instruction);
    default: return;
    }
}

void Machine::observeBefore(const Instruction& instruction) {
    if (lanes().empty())
        return;
    if (tellsInstructions_)
        return observer_->instruction(pc_, lanes());
    if (traced_)
        traceLine(instruction);
    if (unset_)
        unset_->step(instruction, lanes());
    if (instruction.op != Op::Divide)
        return;
    const LaneMask byZero = lanesWhere(
        lanes(), [&](std::size_t lane) { return number(instruction.b, lane, instruction.wide) == 0; });
    if (!byZero.empty())
        observer_->divisionByZero(instruction.site, byZero.list(reportedList_));
}

void Machine::findNans(const Instruction& instruction) {
    const std::array operands{instruction.a, instruction.b, instruction.c};
    const LaneMask made = lanesWhere(lanes(), [&](std::size_t lane) {
        const auto isNan = [&](Reg reg) {
            return instruction.wide ? std::isnan(std::bit_cast<double>(number(reg, lane, true)))
                                    : std::isnan(std::bit_cast<float>(row(reg)[lane]));
        };
        return isNan(instruction.to) &&
               std::none_of(operands.begin(), operands.begin() + instruction.floatOperands, isNan);
    });
    if (made.empty())
        return;
    observer_->madeNan(instruction.site, made.list(reportedList_), instruction.name);
    watchesNans_ = observer_->wantsNans();
}

void Machine::clear(Reg first, std::size_t count) {
    vectorised([&] {
        for (std::size_t i = 0; i < count; ++i)
            assign(row(first) + i * stride_, lanes(), [](std::size_t) { return 0U; });
    });
    steps_ += count * lanes().count;
}

void Machine::traceLine(const Instruction& instruction) {
    if (instruction.silent || instruction.site == tracedSite_ || kernel_.sites[instruction.site].generated ||
        !lanes().has(*traced_))
        return;
    tracedSite_ = instruction.site;
    tracedPc_ = pc_;
    observer_->line(instruction.site);
}

void Machine::passBarrier(const Instruction& instruction) {
    Barrier barrier = program_.barriers[instruction.detail];
    // Other groups run on other cores.
    if (barrier.buffers || barrier.images)
        std::atomic_thread_fence(std::memory_order_seq_cst);
    if (!observer_)
        return;
    barrier.lanes = lanes().list(reportedList_);
    barrier.masks = row(instruction.a);
    observer_->barrier(barrier);
}

std::optional<Machine::State> Machine::beginRound(const Instruction& jump) {
    // A loop on one line would otherwise show as a single step.
    if (traced_ && tracedPc_ <= pc_ && lanes().has(*traced_) && !kernel_.sites[jump.loop].generated)
        tracedSite_ = noSite;
    ++rounds_;
    latest_ = &jump;
    outermost_ = std::max(outermost_, latest_);

    if (jump.polls != Polls::Nothing && (++idleRounds_ >= patienceWith(jump.polls) || overdue_)) {
        const bool idle = !std::exchange(overdue_, false);
        idleRounds_ = 0;
        const bool alone = !front_.othersCanRun();
        if (!alone)
            pc_ = front_.sleep(pc_);
        if ((front_.takeWaking() || alone) && idle && !std::exchange(changedMemory_, false))
            return State::Waiting;
    }
    if (steps_ < sliceEnd_)
        return std::nullopt;
    sliceEnd_ = steps_ + stepsPerSlice;
    overdue_ = true;
    return State::Busy;
}

std::uint32_t* Machine::scratch(std::size_t rows) {
    if (scratch_.size() < rows * stride_ + lineWords)
        scratch_.resize(rows * stride_ + lineWords);
    return aligned(scratch_);
}

std::size_t Machine::bytes() const {
    std::size_t total = sizeof *this + registers_.size() * 4;
    for (const std::string& own : ownMemory_)
        total += own.size();
    return total;
}

} // namespace gpulab::sim
