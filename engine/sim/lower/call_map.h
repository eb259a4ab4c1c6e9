#pragma once

#include "sim/lower/regions.h"

namespace gpulab::sim {

/// Gives one call of a user's function its sites and its named variables. Library code has none of either,
/// and so counts as part of the line that called it.
class CallMap {
public:
    /// By the user's file and line, its line in the module's source.
    using Lines = std::map<std::pair<std::string, int>, int>;

    CallMap(const ir::Module& module, const Lines& lines, const ir::Function& function, WordEmitter& emitter,
            Kernel& kernel, Program& program);

    bool isUsers() const { return frame_ >= 0; }
    SiteId siteOf(ir::NodeId location);
    /// Before each instruction.
    void enter(ir::NodeId location);
    /// A parameter that never changes.
    void declare(ir::NodeId variable, const Words& words);
    void declare(ir::NodeId variable, Region& region);
    void finish();

private:
    /// Null for one that the inspector does not show.
    const Layout* addSlot(ir::NodeId variable, Regs words, std::uint32_t wordBytes);

    const ir::Module& module_;
    const Lines& lines_;
    WordEmitter& emitter_;
    Kernel& kernel_;
    Program& program_;
    std::string function_;
    SiteId caller_;
    int frame_ = -1;
    std::map<int, SiteId> sites_;
    std::map<ir::NodeId, Pc> scopeEnds_;
    ir::NodeId scope_ = ir::noNode;
    std::vector<ir::NodeId> scopesOfVariables_;
};

} // namespace gpulab::sim
