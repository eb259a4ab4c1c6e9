#pragma once

#include "sim/run/program.h"

#include <set>

namespace gpulab::sim {

/// Where each instruction's operands come from, and which loops they change in. It numbers the prologue and
/// the code as one list.
class DataFlow {
public:
    static constexpr int none = -1;

    struct Loop {
        int first = 0, last = 0;
        int parent = none;
        int depth = 1;
        bool hasInnerLoop = false;
        std::set<Reg> changed;
    };
    struct Operand {
        Reg reg = 0;
        int source = none; ///< The one instruction that can have set it.
        int level = 0;     ///< The depth of the innermost loop in which it changes.
        int value = 0;     ///< Equal for operands that are sure to be equal.
    };
    struct Node {
        const Instruction* code = nullptr;
        std::vector<Operand> operands; ///< As `Program::inputsOf` lists them.
        int block = 0;
        int loop = none;
        int level = 0; ///< Below the loop's depth if a compiler would move it out.
        int uses = 0;
        bool repeats = false; ///< An earlier one has computed the same.
    };

    explicit DataFlow(const Kernel& kernel);

    std::optional<std::uint32_t> constantOf(const Operand& operand) const;
    int depthOf(const Node& node) const { return node.loop == none ? 0 : loops[node.loop].depth; }
    /// Whether every way to `later` runs `earlier`.
    bool dominates(int earlier, int later) const { return later < dominatesUntil_[earlier]; }

    std::vector<Node> nodes;
    std::vector<Loop> loops;
    int codeStart = 0; ///< The number of `Program::code`'s first.

private:
    void findLoops();
    void findDominance();
    void findSources();
    int levelOf(const Operand& operand, const Node& user) const;
    bool couldMove(const Node& node, int number) const;

    const Kernel& kernel_;
    std::vector<int> dominatesUntil_;
};

} // namespace gpulab::sim
