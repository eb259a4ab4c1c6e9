#include "compiler/glsl/condition_depth.h"

#include <spirv.h>

#include <map>
#include <set>
#include <span>

namespace gpulab {
namespace {

using SpirvId = std::uint32_t;
using SpirvWords = std::span<const std::uint32_t>;

/// A condition, or a call of `callee`, and how deep it lies in its function.
struct Nested {
    int depth = 0;
    int line = 0;
    SpirvId callee = 0;
};

/// A function's body, or an `if`, a `switch` or a loop that is still open.
struct Construct {
    SpirvId merge = 0;
    SpirvId nextRound = 0; ///< Of a loop.
    int armDepth = 0;
    int depth = 0; ///< `armDepth`, and one for each early exit so far in the present arm.
    std::set<SpirvId> arms;
    bool conditional = false;
    bool breakable = false;
    bool repeats = false; ///< Real loops keep their breaks, which then nest nothing.
    bool returns = false;
    bool breaks = false;
    bool continues = false;
    bool armLeaves = false;
};

/// Reads the blocks in glslang's order, in which each construct ends at its merge block.
class DepthReader {
public:
    explicit DepthReader(const std::vector<std::uint32_t>& spirv) {
        constexpr std::size_t headerWords = 5;
        std::vector<SpirvWords> instructions;
        for (std::size_t at = headerWords; at < spirv.size(); at += spirv[at] >> 16)
            instructions.emplace_back(&spirv[at], spirv[at] >> 16);
        for (const SpirvWords word : instructions)
            survey(word);
        for (const SpirvWords word : instructions)
            read(word);
    }

    /// The deepest of the user's places on the way to the first condition at that depth.
    std::optional<Location> find(int depth, const MappedSource& code) {
        if (deepest(entry_) < depth)
            return std::nullopt;
        Location where{code.file};
        for (SpirvId function = entry_; function != 0;) {
            const Nested& next = *std::ranges::find_if(nested_[function], [&](const Nested& each) {
                return each.depth + deepest(each.callee) >= depth;
            });
            if (next.line > 0 && next.line <= std::ssize(code.origins) &&
                code.origins[next.line - 1].line > 0)
                where = code.locate(next.line);
            depth -= next.depth;
            function = depth > 0 ? next.callee : 0;
        }
        return where;
    }

private:
    int deepest(SpirvId function) {
        const auto [known, isNew] = deepest_.try_emplace(function, 0);
        if (isNew)
            for (const Nested& each : nested_[function])
                known->second = std::max(known->second, each.depth + deepest(each.callee));
        return known->second;
    }

    /// Finds the constant conditions, and the blocks that a loop can go on from.
    void survey(SpirvWords word) {
        switch (word[0] & 0xffff) {
        case SpvOpEntryPoint: entry_ = word[2]; break;
        case SpvOpConstantTrue: truths_[word[2]] = true; break;
        case SpvOpConstantFalse: truths_[word[2]] = false; break;
        case SpvOpLabel: block_ = word[1]; break;
        case SpvOpBranch: reached_.insert(word[1]); break;
        case SpvOpBranchConditional:
            if (truths_.contains(word[1]) && !truths_[word[1]])
                reached_.erase(block_);
            break;
        default: break;
        }
    }

    void read(SpirvWords word) {
        switch (word[0] & 0xffff) {
        case SpvOpLine: line_ = static_cast<int>(word[2]); break;
        case SpvOpFunction:
            function_ = word[2];
            open_.assign(1, {});
            break;
        case SpvOpFunctionCall: nested_[function_].push_back({open_.back().depth, line_, word[3]}); break;
        case SpvOpLabel: enterBlock(word[1]); break;
        case SpvOpLoopMerge:
            open({.merge = word[1],
                  .nextRound = word[2],
                  .breakable = true,
                  .repeats = reached_.contains(word[2])});
            break;
        case SpvOpSelectionMerge: selection_ = word[1]; break;
        case SpvOpBranchConditional:
            if (selection_ != 0)
                open({.merge = selection_,
                      .arms = {word[2], word[3]},
                      .conditional = !truths_.contains(word[1])});
            break;
        case SpvOpSwitch: {
            Construct cases{.merge = selection_, .conditional = true, .breakable = true};
            for (std::size_t i = 2; i < word.size(); i += 2)
                cases.arms.insert(word[i]);
            open(std::move(cases));
            break;
        }
        case SpvOpBranch:
            if (word[1] == innermostBreakable().merge)
                open_.back().breaks = open_.back().armLeaves = true;
            open_.back().continues |= std::ranges::count(open_, word[1], &Construct::nextRound) > 0;
            break;
        case SpvOpReturn:
        case SpvOpReturnValue: open_.back().returns = open_.back().armLeaves = true; break;
        default: break;
        }
    }

    void open(Construct construct) {
        selection_ = 0;
        construct.depth = construct.armDepth = open_.back().depth + construct.conditional;
        nested_[function_].push_back({construct.depth, line_});
        open_.push_back(std::move(construct));
    }

    void enterBlock(SpirvId label) {
        Construct& inner = open_.back();
        if (label == inner.merge) {
            close();
        } else if (inner.arms.contains(label)) {
            if (inner.breakable && inner.armLeaves)
                nested_[function_].push_back({++inner.armDepth, line_});
            inner.depth = inner.armDepth;
            inner.armLeaves = false;
        }
    }

    void close() {
        const Construct closed = std::move(open_.back());
        open_.pop_back();
        const bool breaks = closed.breaks && !closed.breakable;
        // Mesa 25 moves what follows a `continue` into the other arm.
        if (closed.continues && closed.conditional)
            ++open_.back().depth;
        if ((!closed.returns && !breaks) || (!closed.conditional && !closed.breakable))
            return;
        Construct& outer = open_.back();
        outer.returns |= closed.returns;
        outer.breaks |= breaks;
        outer.armLeaves = true;
        outer.depth += !innermostBreakable().repeats;
    }

    const Construct& innermostBreakable() const {
        const auto found =
            std::find_if(open_.rbegin(), open_.rend(), [](const Construct& each) { return each.breakable; });
        return found == open_.rend() ? open_.front() : *found;
    }

    SpirvId entry_ = 0;
    std::map<SpirvId, bool> truths_;
    std::set<SpirvId> reached_;
    std::map<SpirvId, std::vector<Nested>> nested_; ///< By function, as is the next.
    std::map<SpirvId, int> deepest_;

    SpirvId function_ = 0;
    SpirvId block_ = 0;
    SpirvId selection_ = 0; ///< The merge block of the branch that comes next.
    int line_ = 0;
    std::vector<Construct> open_;
};

} // namespace

std::optional<Location> findDeepCondition(const std::vector<std::uint32_t>& spirv, const MappedSource& code,
                                          int depth) {
    return DepthReader(spirv).find(depth, code);
}

} // namespace gpulab
