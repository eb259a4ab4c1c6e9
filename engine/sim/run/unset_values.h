#pragma once

#include "sim/dispatch.h"
#include "sim/run/program.h"

namespace gpulab::sim {

/// Follows the values that nothing has set through a Machine's registers, and reports those that come to
/// matter.
class UnsetValues {
public:
    /// `registers` is the Machine's row 0, and `stride` the distance to the next.
    UnsetValues(const Kernel& kernel, const Dispatch& dispatch, Observer& observer,
                const std::uint32_t* registers, std::size_t stride);

    void beginGroup();
    /// Before the lanes run the instruction.
    void step(const Instruction& instruction, const LaneMask& lanes);

private:
    /// 0 for a value that is set, and `unread` for one that no variable of the user's has given out yet.
    /// Any other is a place in `origins_`.
    using Mark = std::uint32_t;
    static constexpr Mark unread = 1;

    std::vector<Mark>& marks(Reg reg) { return marks_[reg - program_.lowestReg]; }
    Mark markOf(Reg reg, Lane lane) { return marks(reg).empty() ? 0 : marks(reg)[lane]; }
    std::uint32_t valueOf(Reg reg, Lane lane) const {
        return registers_[reg * static_cast<std::ptrdiff_t>(stride_) + lane];
    }
    template <class MarkOfLane>
    void assign(Reg reg, const LaneMask& lanes, MarkOfLane markOfLane);
    void markSet(Reg first, std::size_t count, const LaneMask& lanes);
    Mark read(const Instruction& instruction, Reg from, Lane lane);
    void use(Reg reg, const Instruction& instruction, const LaneMask& lanes);

    void compute(const Instruction& instruction, const LaneMask& lanes);
    void access(const Instruction& instruction, const LaneMask& lanes);
    void accessLocal(const Instruction& instruction, const LaneMask& lanes);
    void accessImage(const Instruction& instruction, const LaneMask& lanes);

    const Kernel& kernel_;
    const Program& program_;
    const Dispatch& dispatch_;
    Observer& observer_;
    const std::uint32_t* registers_;
    std::size_t stride_;
    std::vector<std::vector<Mark>> marks_; ///< By register. Most rows are empty, which means all set.
    std::vector<UnsetUse> origins_{2};
    std::vector<Lane> users_;
    std::map<std::pair<std::int32_t, Reg>, Mark> marksOfReads_;
    std::map<SiteId, Mark> marksOfShuffles_;
};

} // namespace gpulab::sim
