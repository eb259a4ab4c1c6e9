#pragma once

#include "sim/optimise/code.h"

namespace gpulab::sim {

/// Which registers hold a value that will yet matter.
class Liveness {
public:
    using Set = std::vector<std::uint64_t>;

    explicit Liveness(const Code& code);

    const std::vector<Code::Block>& blocks() const { return blocks_; }
    const Set& before(const Code::Block& block) const { return before_[block.first]; }
    Set after(const Code::Block& block) const;

    bool has(const Set& live, Reg reg) const {
        return (live[code_.slotOf(reg) / 64] >> code_.slotOf(reg) % 64 & 1) != 0;
    }
    bool isDead(const Instruction& instruction, const Set& after) const;
    /// From after the instruction to before it.
    void stepBack(const Instruction& instruction, Set& live) const;

private:
    const Code& code_;
    std::vector<Code::Block> blocks_;
    std::vector<Set> before_; ///< By a block's first instruction.
};

} // namespace gpulab::sim
