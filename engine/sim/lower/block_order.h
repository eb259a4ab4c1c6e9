#pragma once

#include "compiler/clang/ir/module.h"

namespace gpulab::sim {

struct OrderedBlock {
    const ir::Block* block = nullptr;
    bool endsLoop = false; ///< This stands for no code but the one jump back to the block.
};

/// The blocks that can be reached, each after all that lead to it, and each loop in one piece. Threads then
/// meet again at the earliest place that they share. Throws NotSupported at a jump into a loop.
std::vector<OrderedBlock> orderBlocks(const ir::Function& function);

} // namespace gpulab::sim
