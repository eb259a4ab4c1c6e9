#include "compiler/hlsl/check/call_graph.h"

#include "base/limits.h"
#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/lvalues.h"

#include <set>

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;

/// Operands come before the call that takes them.
void collectCalls(Expression& expression, std::vector<Expression*>& calls) {
    for (Expression& operand : expression.operands)
        collectCalls(operand, calls);
    if (expression.kind == Kind::Call)
        calls.push_back(&expression);
}

void collectCalls(Statement& statement, std::vector<Expression*>& calls) {
    if (statement.value)
        collectCalls(*statement.value, calls);
    if (statement.step)
        collectCalls(*statement.step, calls);
    // The program owns every variable, and is not const here.
    if (auto* variable = const_cast<Variable*>(statement.variable); variable && variable->initial)
        collectCalls(*variable->initial, calls);
    for (Statement& inner : statement.body)
        collectCalls(inner, calls);
}

class CallGraph {
public:
    CallGraph(Program& program, const std::vector<const Function*>& undefined)
        : program_(program), undefined_(undefined.begin(), undefined.end()) {}

    void settle() {
        for (const KernelEntry& kernel : program_.kernels)
            visit(*kernel.function, kernel.function->where);
        for (const Function* node : program_.nodeFunctions)
            visit(*node, node->where);
        for (std::size_t i = 0, count = program_.variables.size(); i < count; ++i) {
            Variable& variable = program_.variables[i];
            std::vector<Expression*> calls;
            if (variable.storage == Variable::Storage::Static && variable.initial)
                collectCalls(*variable.initial, calls);
            for (Expression* call : calls)
                settleCall(*call, nullptr);
        }
        // A header may call a function that only some of its users define.
        undefined_.clear();
        for (std::size_t i = 0, count = program_.functions.size(); i < count; ++i)
            visit(program_.functions[i], program_.functions[i].where);
    }

private:
    /// Gives the length of the longest chain of calls from the function.
    int visit(const Function& function, const Location& calledAt) {
        if (undefined_.contains(&function))
            failKernel(calledAt, fmt::format("'{}' is declared but never defined", function.name));
        if (const auto first = std::ranges::find(path_, &function); first != path_.end()) {
            Names names;
            for (auto step = first; step != path_.end(); ++step)
                names.push_back((*step)->name);
            failKernel(calledAt,
                       fmt::format("HLSL has no recursion: {} -> {}", join(names, " -> "), function.name));
        }
        const auto known = heights_.find(&function);
        if (static_cast<int>(path_.size()) + (known == heights_.end() ? 0 : known->second) > limits::nesting)
            failKernel(calledAt, fmt::format("calls are nested more than {} levels deep", limits::nesting));
        if (known != heights_.end())
            return known->second;
        path_.push_back(&function);
        std::vector<Expression*> calls;
        collectCalls(const_cast<Statement&>(function.body), calls);
        int height = 0;
        for (Expression* call : calls)
            height = std::max(height, 1 + settleCall(*call, &function));
        path_.pop_back();
        return heights_[&function] = height;
    }

    int settleCall(Expression& call, const Function* caller) {
        const int height = visit(*call.function, call.where);
        for (std::size_t i = 0; i < call.operands.size(); ++i) {
            Expression& operand = call.operands[i];
            const Variable& parameter = *call.function->parameters[i];
            if (parameter.type->kind != Type::Kind::Struct)
                continue;
            if (parameter.out)
                settleOutput(call, i, caller);
            else if (operand.type != parameter.type)
                operand = makeExpression(Kind::Convert, parameter.type, call.where, {}, std::move(operand));
        }
        return height;
    }

    void settleOutput(Expression& call, std::size_t index, const Function* caller) {
        const Expression& operand = call.operands[index];
        const Variable* root = rootVariable(operand);
        const std::string reason = whyNotWritable(operand);
        const Expression* whole = &operand;
        while (isPart(*whole))
            whole = whole->operands.data();
        const bool temporary = !root && whole->kind != Kind::Index && whole->kind != Kind::Method;
        // As in DXC, a method may change a parameter that is declared const: it is the function's own copy.
        if (root && root->storage == Variable::Storage::Parameter && root->name != "this")
            const_cast<Variable*>(root)->constant = false;
        else if (!reason.empty() && !temporary && !(whole->kind == Kind::Method && whole->name == "Load"))
            failKernel(call.where,
                       fmt::format("'{}' changes its object, but {}", call.function->name, reason));
        if (caller && root && root->name == "this")
            const_cast<Variable*>(root)->out = true;
        const bool keeps = whyNotWritable(operand).empty();
        if (!keeps || operand.type != call.function->parameters[index]->type)
            call.function = adapter(*call.function, index, operand.type, keeps);
    }

    /// A function that calls `inner` on a copy of one argument, which is a temporary or of a derived struct,
    /// and then, if it `keeps` the changes, writes the base's fields back.
    const Function* adapter(const Function& inner, std::size_t index, const Type* actual, bool keeps) {
        const Location& where = inner.where;
        Function& outer = program_.functions.emplace_back(Function{inner.name, where, inner.result});
        heights_[&outer] = 0;
        std::vector<Statement>& body = outer.body.body;
        const auto local = [&](const char* name, Expression value) {
            const Variable* variable = &program_.variables.emplace_back(
                Variable{.name = name, .type = value.type, .where = where, .initial = std::move(value)});
            body.push_back({.kind = Statement::Kind::Declare, .where = where, .variable = variable});
            return reference(*variable, where);
        };
        Expression call = makeExpression(Kind::Call, inner.result, where, {});
        call.function = &inner;
        for (const Variable* parameter : inner.parameters) {
            Variable& copy = program_.variables.emplace_back(*parameter);
            if (outer.parameters.size() == index) {
                copy.type = actual;
                copy.in = true;
                copy.out = keeps;
            }
            outer.parameters.push_back(&copy);
            call.operands.push_back(reference(copy, where));
        }
        const Expression whole = call.operands[index];
        const Type* base = inner.parameters[index]->type;
        const Expression part = local("part", makeExpression(Kind::Convert, base, where, {}, whole));
        call.operands[index] = part;
        std::optional<Expression> result;
        if (inner.result->kind == Type::Kind::Void)
            body.push_back({Statement::Kind::Evaluate, where, std::move(call)});
        else
            result = local("result", std::move(call));
        for (std::size_t i = 0; keeps && i < base->members.size(); ++i)
            body.push_back({Statement::Kind::Evaluate, where,
                            makeExpression(Kind::Assign, base->members[i].type, where, {},
                                           fieldOf(whole, i, where), fieldOf(part, i, where))});
        body.push_back({Statement::Kind::Return, where, std::move(result)});
        return &outer;
    }

    Program& program_;
    std::set<const Function*> undefined_;
    std::vector<const Function*> path_;
    std::unordered_map<const Function*, int> heights_;
};

} // namespace

void settleCalls(Program& program, const std::vector<const Function*>& undefined) {
    CallGraph(program, undefined).settle();
}

} // namespace gpulab::hlsl
