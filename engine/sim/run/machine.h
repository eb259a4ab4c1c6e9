#pragma once

#include "sim/dispatch.h"
#include "sim/run/program.h"
#include "sim/run/unset_values.h"
#include "sim/run/wavefront.h"

namespace gpulab::sim {

/// Thrown out of a Machine that meets something that it cannot run.
struct Unsupported : std::runtime_error {
    Unsupported(SiteId at, const std::string& message) : std::runtime_error(message), site(at) {}
    SiteId site;
};

/// Runs groups of one dispatch, one at a time and in slices.
class Machine final : public Group {
public:
    enum class State {
        Finished,
        Busy,    ///< It has had its slice.
        Waiting, ///< All that it does is poll memory that does not change.
    };

    Machine(const Kernel& kernel, const Dispatch& dispatch, Observer* observer);
    void start(std::uint64_t group);
    State resume();

    std::uint64_t steps() const { return steps_; }   ///< Of all groups, in the units of the budget.
    std::uint64_t rounds() const { return rounds_; } ///< Of this group's loops.
    /// The outermost loop that went round since `forgetLoops`. Those inside an endless one go round too.
    SiteId outermostLoop() const { return outermost_ ? outermost_->loop : noSite; }
    void forgetLoops() { outermost_ = latest_; }
    std::size_t bytes() const;

    Uint3 id() const override { return coordinatesOf(group_, dispatch_.groups); }
    std::uint64_t index() const override { return group_; }
    std::span<const char> memory(ObjectId object) const override { return memory_[object]; }
    Lanes active() const override { return front_.active().list(activeList_); }
    bool finished(Lane lane) const override;
    std::vector<Variable> variables(Lane lane, int up) const override;

private:
    const LaneMask& lanes() const { return front_.active(); }
    std::uint32_t* row(Reg reg) const { return rowZero_ + reg * static_cast<std::ptrdiff_t>(stride_); }
    std::uint64_t number(Reg reg, std::size_t lane, bool wide) const {
        return row(reg)[lane] | (wide ? std::uint64_t{row(reg + 1)[lane]} << 32 : 0);
    }
    void setNumber(Reg reg, std::size_t lane, bool wide, std::uint64_t bits) {
        row(reg)[lane] = static_cast<std::uint32_t>(bits);
        if (wide)
            row(reg + 1)[lane] = static_cast<std::uint32_t>(bits >> 32);
    }

    void compute(const Instruction& instruction) {
        instruction.operation({row(instruction.to), row(instruction.a), row(instruction.b),
                               row(instruction.c), stride_, lanes()});
    }
    void noteChange() {
        idleRounds_ = 0;
        changedMemory_ = true;
    }

    // machine.cpp
    void execute(const Instruction& instruction);
    void observeBefore(const Instruction& instruction);
    void findNans(const Instruction& instruction);
    void clear(Reg first, std::size_t count);
    void traceLine(const Instruction& instruction);
    void passBarrier(const Instruction& instruction);
    /// Gives a state if the machine is to pause.
    std::optional<State> beginRound(const Instruction& jump);

    // machine_state.cpp
    void bindMemory();
    void setUniform(std::string_view path, std::string_view bytes);
    void setFixedBuiltIns();
    void setGroupBuiltIns();
    void requireBound(ObjectId object, SiteId site) const;

    // pixels.cpp
    /// Sets `real_` and the fragment's built-ins, and gives the lanes that run.
    LaneMask coverTile();
    void derivative(const Instruction& instruction);
    void writeTarget(const Instruction& instruction);

    // memory_access.cpp
    std::uint32_t lengthOf(const Address& address, const Index& index) const;
    /// The active lanes, but for helpers if the access writes.
    const LaneMask& accessors(AccessKind kind, ObjectId object);
    /// Fills `offsets_`, reports the lanes that are out of bounds, and returns the others.
    const LaneMask& locate(const Address& address, AccessKind kind, SiteId site);
    const LaneMask& dropOutOfBounds(const Address& address, AccessKind kind, SiteId site);
    /// Takes the lanes out of `good_`.
    void drop(LaneMask outside, OutOfBounds event);
    /// The offset that all the lanes have, if they agree.
    std::optional<std::uint32_t> commonOffset(const LaneMask& lanes) const;
    std::string elementName(const Address& address, std::size_t indices, Lane lane) const;
    void load(const Instruction& instruction);
    void store(const Instruction& instruction);
    /// A load or store of one or two bytes.
    void accessPart(const Instruction& instruction, const LaneMask& lanes);
    void atomic(const Instruction& instruction, const LaneMask& lanes, MemoryAccess access);
    /// Rows that last until the next call.
    std::uint32_t* scratch(std::size_t rows);
    void report(MemoryAccess access, const LaneMask& lanes, std::uint32_t shift = 0);

    // image_access.cpp and sampling.cpp
    const LaneMask& locate(const Texel& texel, AccessKind kind, SiteId site);
    const LaneMask& locate(const Texel& texel, AccessKind kind, SiteId site, const LaneMask& lanes,
                           int level);
    /// Reads the texels at `offsets_` into four rows. `stored` is room for four more.
    void fetch(const Texel& texel, SiteId site, const LaneMask& lanes, std::uint32_t* colour,
               std::uint32_t* stored);
    void put(const Texel& texel, SiteId site, const LaneMask& lanes,
             const std::array<const std::uint32_t*, 4>& colour, std::uint32_t* room);
    void imageLoad(const Instruction& instruction);
    void imageStore(const Instruction& instruction);
    void imageAtomic(const Instruction& instruction);
    void imageSize(const Instruction& instruction);
    void sample(const Instruction& instruction);
    /// The slower way, for volumes, cubes and mip levels.
    void sampleByLane(const Instruction& instruction);
    /// Adds the texels at `offsets_` to a sample. The other lanes get the border.
    void addTap(const Instruction& instruction, const LaneMask& inside, const std::uint32_t* weight,
                int corner, std::uint32_t* room);

    // messages.cpp
    void print(const Instruction& instruction);
    void trap(const Instruction& instruction);
    void tellFault(ThreadFault::Kind kind, SiteId site, const std::string& label, Lane lane,
                   const std::string& message) const;
    void tellOutside(const OutOfBounds& event) const;

    // subgroups.cpp
    void fold(const Instruction& instruction);
    void shuffle(const Instruction& instruction);

    const Kernel& kernel_;
    const Program& program_;
    const Dispatch& dispatch_;
    Observer* observer_;

    LaneMask threads_;
    std::size_t stride_;
    std::vector<std::uint32_t> registers_;
    std::uint32_t* rowZero_;
    std::vector<std::span<char>> memory_; ///< This and the next three go by ObjectId.
    std::vector<std::string> ownMemory_;
    std::vector<const Image*> images_;
    std::vector<bool> bound_;

    std::uint64_t group_ = 0;
    Wavefront front_;
    Pc pc_ = 0;
    LaneMask real_; ///< The pixels that may write. The others only help with derivatives.

    std::uint64_t steps_ = 0;
    std::uint64_t sliceEnd_ = 0;
    std::uint64_t rounds_ = 0;
    std::uint32_t idleRounds_ = 0; ///< Of loops that poll, since memory last changed.
    bool changedMemory_ = false;   ///< Since the group last had to wait.
    bool overdue_ = false;         ///< A slice has ended since the active lanes last gave way.
    const Instruction* outermost_ = nullptr;
    const Instruction* latest_ = nullptr;

    std::optional<UnsetValues> unset_;
    bool watchesNans_ = false;
    bool tellsInstructions_ = false;
    std::optional<Lane> traced_;
    SiteId tracedSite_ = noSite;
    Pc tracedPc_ = 0;

    std::vector<std::uint32_t> offsets_, shiftedOffsets_, scratch_;
    LaneMask good_;
    mutable std::vector<Lane> activeList_;
    std::vector<Lane> reportedList_;
    Names printed_; ///< By lane, the line so far.
};

} // namespace gpulab::sim
