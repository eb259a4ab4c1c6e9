#include "compiler/hlsl/emit/effects.h"

#include "base/limits.h"

namespace gpulab::hlsl::emit {
namespace {

using Kind = Expression::Kind;

bool isLocal(const Expression& target) {
    const Expression& root = rootOf(target);
    return root.kind == Kind::Variable && root.type->kind != Type::Kind::Object &&
           !holdsResources(*root.type) && root.variable->storage <= Variable::Storage::Parameter;
}

/// Wave operations count, since it matters which threads reach them.
bool actsOnOthers(const Expression& call) {
    if (call.kind == Kind::Intrinsic)
        return call.type->kind == Type::Kind::Void || call.name.starts_with("Wave") ||
               call.name.starts_with("Quad");
    return call.type->kind == Type::Kind::Void || call.name.ends_with("NodeOutputRecords") ||
           isOneOf(call.name,
                   {"FinishedCrossGroupSharing", "IncrementCounter", "DecrementCounter", "Consume"});
}

} // namespace

const Expression& rootOf(const Expression& expression) {
    const Expression* root = &expression;
    while (root->kind == Kind::Member || root->kind == Kind::Swizzle || root->kind == Kind::Bits ||
           root->kind == Kind::Index)
        root = &root->operands[0];
    return *root;
}

bool isIncrement(const Expression& expression) {
    return expression.kind == Kind::Unary && expression.name.size() > 1;
}

bool hasOutOperands(const Expression& call) {
    return isOneOf(call.name, {"sincos", "modf", "frexp"}) ||
           (call.name == "asuint" && call.operands.size() > 1);
}

bool Effects::escapes(const Expression& expression, bool ownLocals) {
    const auto writes = [&](const Expression& target) { return !ownLocals || !isLocal(target); };
    if ((expression.kind == Kind::Assign || isIncrement(expression)) && writes(expression.operands[0]))
        return true;
    if ((expression.kind == Kind::Intrinsic || expression.kind == Kind::Method) &&
        (actsOnOthers(expression) || hasOutOperands(expression)))
        return true;
    if (expression.kind == Kind::Call) {
        for (std::size_t i = 0; i < expression.operands.size(); ++i)
            if (expression.function->parameters[i]->out && writes(expression.operands[i]))
                return true;
        if (escapes(*expression.function))
            return true;
    }
    return std::any_of(expression.operands.begin(), expression.operands.end(),
                       [&](const Expression& operand) { return escapes(operand, ownLocals); });
}

bool Effects::escapes(const Statement& statement) {
    const auto inOptional = [&](const std::optional<Expression>& part) {
        return part && escapes(*part, true);
    };
    return inOptional(statement.value) || inOptional(statement.step) ||
           (statement.variable && inOptional(statement.variable->initial)) ||
           std::any_of(statement.body.begin(), statement.body.end(),
                       [&](const Statement& inner) { return escapes(inner); });
}

bool Effects::escapes(const Function& function) {
    if (const auto found = functions_.find(&function); found != functions_.end())
        return found->second;
    // Assuming an effect is always safe.
    if (depth_ >= limits::nesting)
        return true;
    ++depth_;
    const bool result = escapes(function.body);
    --depth_;
    return functions_[&function] = result;
}

} // namespace gpulab::hlsl::emit
