#include "sim/cost/prices.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

/// Both sides of a branch with at most so many instructions run for every warp, under predicates.
constexpr double mostPredicated = 8;
/// A short counted loop of unknown length does this many rounds between two tests.
constexpr int roundsPerTest = 4;
constexpr int longestPartlyUnrolled = 250;

class BranchPricer {
public:
    BranchPricer(const Kernel& kernel, const DataFlow& flow, Priced priced)
        : kernel_(kernel), flow_(flow), priced_(priced) {}

    void run() {
        const int end = static_cast<int>(priced_.size()) - 1;
        for (int number = 0; number <= end; ++number) {
            const DataFlow::Node& node = flow_.nodes[number];
            int with = number < flow_.codeStart ? end : number;
            for (int loop = node.loop; loop != DataFlow::none && flow_.loops[loop].depth > node.level;
                 loop = flow_.loops[loop].parent)
                with = flow_.loops[loop].first > flow_.codeStart ? flow_.loops[loop].first - 1 : end;
            priced_[number].issuedWith = with - flow_.codeStart;
            priced_[number].hoisted = with != number;
        }
        // Backwards, so that inner branches come first.
        for (int number = end; number >= 0; --number)
            if (codeAt(number).op == Op::Branch && !predicate(number))
                keep(number);
        for (const DataFlow::Loop& loop : flow_.loops)
            unrollPartly(loop);
    }

private:
    const Instruction& codeAt(int number) const { return *flow_.nodes[number].code; }
    int targetOf(const Instruction& jump) const {
        return flow_.codeStart +
               static_cast<int>(std::max(jump.detail, jump.op == Op::Branch ? jump.otherwise : 0));
    }
    bool isJumpAt(int number) const {
        return codeAt(number).op == Op::Jump || codeAt(number).op == Op::Branch;
    }

    bool leavesLoop(int branch) const {
        const int loop = flow_.nodes[branch].loop;
        return loop != DataFlow::none && targetOf(codeAt(branch)) > flow_.loops[loop].last;
    }

    bool predicate(int branch) {
        int join = targetOf(codeAt(branch));
        if (leavesLoop(branch) || join <= branch)
            return false;
        if (codeAt(join - 1).op == Op::Jump && !leavesLoop(join - 1))
            join = std::max(join, targetOf(codeAt(join - 1)));
        double instructions = 0;
        for (int inside = branch + 1; inside < join; ++inside) {
            const Instruction& each = codeAt(inside);
            const bool escapes = isJumpAt(inside) && (targetOf(each) > join || targetOf(each) <= inside ||
                                                      priced_[inside].stallsEvery > 0);
            const bool isFar =
                isAccess(each) && kernel_.objects[kernel_.program->objectOf(each)].space == Space::Buffer;
            instructions += priced_[inside].hoisted ? 0 : priced_[inside].work[Unit::Issue];
            if (escapes || isFar || each.op == Op::Barrier || each.op >= Op::Reduce ||
                instructions > mostPredicated)
                return false;
        }
        for (int inside = branch + 1; inside < join; ++inside)
            if (MachineInstruction& each = priced_[inside]; !each.hoisted) {
                each.issuedWith = branch - flow_.codeStart;
                // What a branch chose becomes a selection.
                if (codeAt(inside).copies && codeAt(inside).type != Scalar::Bool)
                    each.work[Unit::Issue] = 0.5;
            }
        return true;
    }

    void keep(int branch) {
        // Lanes that part need a place to meet again, unless they only leave.
        const bool onlyLeaves =
            leavesLoop(branch) || codeAt(branch + 1).op == Op::Jump ||
            codeAt(std::min(targetOf(codeAt(branch)) + 1, static_cast<int>(priced_.size()) - 1)).op ==
                Op::End;
        priced_[branch].work[Unit::Issue] = onlyLeaves ? 1 : 3;
        priced_[branch].stallsEvery = 1;
    }

    bool stepsEvenly(const DataFlow::Loop& loop, Reg counter) const {
        return std::any_of(
            &flow_.nodes[loop.first], &flow_.nodes[loop.last], [&](const DataFlow::Node& node) {
                const Instruction& each = *node.code;
                return each.op == Op::Compute && !each.copies && each.a == counter && each.to == counter &&
                       (each.math == Math::Add || each.math == Math::Subtract) && isInteger(each.type) &&
                       flow_.constantOf(node.operands[1]);
            });
    }

    void unrollPartly(const DataFlow::Loop& loop) {
        std::vector<int> tests;
        for (int number = loop.first; number <= loop.last; ++number)
            if (priced_[number].stallsEvery > 0 || codeAt(number).op == Op::Barrier ||
                codeAt(number).op == Op::Atomic)
                tests.push_back(number);
        if (loop.hasInnerLoop || loop.last - loop.first > longestPartlyUnrolled || tests.size() != 1 ||
            codeAt(tests[0]).op != Op::Branch)
            return;
        const int comparison = flow_.nodes[tests[0]].operands[0].source;
        if (comparison == DataFlow::none)
            return;
        const std::vector<DataFlow::Operand>& sides = flow_.nodes[comparison].operands;
        for (int side = 0; side < 2; ++side)
            if (sides[1 - side].level < loop.depth && stepsEvenly(loop, sides[side].reg)) {
                priced_[tests[0]].stallsEvery = roundsPerTest;
                for (const int number : {tests[0], comparison})
                    for (double& amount : priced_[number].work.values)
                        amount /= roundsPerTest;
            }
    }

    const Kernel& kernel_;
    const DataFlow& flow_;
    Priced priced_;
};

} // namespace

void priceBranches(const Kernel& kernel, const DataFlow& flow, Priced priced) {
    BranchPricer(kernel, flow, priced).run();
}

} // namespace gpulab::sim
