#include "compiler/hlsl/check/uniformity.h"

#include "base/text.h"

#include <set>

namespace gpulab::hlsl {
namespace {

class UniformityCheck {
public:
    explicit UniformityCheck(Diagnostics& warnings) : warnings_(warnings) {}

    /// `branch` is the condition that parts the threads, if there is one. Gives the one under which some
    /// returned.
    const Location* visit(const Statement& statement, const Location* branch) {
        using Kind = Statement::Kind;
        if (const Variable* declared = statement.variable; declared && declared->initial) {
            visit(*declared->initial, branch);
            if (varies(*declared->initial))
                varying_.insert(declared);
        }
        if (statement.value)
            visit(*statement.value, branch);
        if (statement.kind == Kind::Return)
            return branch;
        if (!branch && statement.value && varies(*statement.value))
            branch = &statement.where;
        const Location* returned = nullptr;
        for (const Statement& inner : statement.body)
            if (const Location* left = visit(inner, branch ? branch : returned); !returned)
                returned = left;
        return returned;
    }

private:
    bool varies(const Expression& expression) const {
        if (expression.kind == Expression::Kind::Variable)
            return varying_.contains(expression.variable) ||
                   isOneOf(expression.variable->semantic,
                           {"sv_groupthreadid", "sv_groupindex", "sv_dispatchthreadid"});
        return !expression.name.starts_with("Wave") &&
               std::ranges::any_of(expression.operands, [&](const Expression& each) { return varies(each); });
    }

    void visit(const Expression& expression, const Location* branch) {
        for (const Expression& operand : expression.operands)
            visit(operand, branch);
        if (expression.kind == Expression::Kind::Call &&
            visited_.emplace(expression.function, branch != nullptr).second) {
            for (std::size_t i = 0; i < expression.operands.size(); ++i)
                if (varies(expression.operands[i]))
                    varying_.insert(expression.function->parameters[i]);
            visit(expression.function->body, branch);
        }
        if (branch && expression.kind == Expression::Kind::Method &&
            isOneOf(expression.name, {"GetThreadNodeOutputRecords", "GetGroupNodeOutputRecords",
                                      "OutputComplete", "ThreadIncrementOutputCount",
                                      "GroupIncrementOutputCount", "FinishedCrossGroupSharing"}) &&
            warned_.insert(branch).second)
            addUnique(
                warnings_,
                {{Severity::Warning, expression.where,
                  fmt::format("Direct3D 12 wants all threads of a group to call {}, but the condition at "
                              "line {} depends on the thread. "
                              "Move the call out of it; a thread with nothing to send asks for 0 records",
                              expression.name, branch->line)}});
    }

    Diagnostics& warnings_;
    std::set<const Variable*> varying_;
    std::set<std::pair<const Function*, bool>> visited_;
    std::set<const Location*> warned_;
};

} // namespace

void checkUniformCalls(const NodeInfo& node, const Function& entry, Diagnostics& warnings) {
    if (node.launch != Launch::Thread && node.groupSize != std::array<unsigned, 3>{1, 1, 1})
        UniformityCheck(warnings).visit(entry.body, nullptr);
}

} // namespace gpulab::hlsl
