#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"

#include <set>

namespace gpulab::hlsl {

using StatementKind = Statement::Kind;
using WrittenStatement = ast::Statement::Kind;

void Checker::statement(const ast::Statement& written, Statements& into) {
    const Location& where = written.where;
    const auto deeper = descend(where);
    switch (written.kind) {
    case WrittenStatement::Block:
        if (!written.body.empty())
            into.push_back(block(written));
        break;
    case WrittenStatement::Declare:
        for (const ast::Declaration& declaration : written.declarations) {
            if (declaration.kind != ast::Declaration::Kind::Variables)
                declare(declaration);
            else
                for (const ast::Declarator& declarator : declaration.declarators)
                    declareLocal(declaration.type, declarator, into);
        }
        break;
    case WrittenStatement::Evaluate:
        if (written.value)
            into.push_back({StatementKind::Evaluate, where, expression(*written.value)});
        break;
    case WrittenStatement::If: {
        Statement choice{StatementKind::If, where};
        if (written.value)
            choice.value = condition(*written.value);
        for (const ast::Statement& branch : written.body)
            choice.body.push_back(block(branch));
        into.push_back(std::move(choice));
        break;
    }
    case WrittenStatement::For:
    case WrittenStatement::While:
    case WrittenStatement::DoWhile: into.push_back(loop(written)); break;
    case WrittenStatement::Switch: into.push_back(switchStatement(written)); break;
    case WrittenStatement::Case:
    case WrittenStatement::Default:
        failKernel(where, context_.switches > 0 ? "a label inside a nested statement is not supported"
                                                : "this label is outside any switch");
    case WrittenStatement::Break:
        if (context_.loops + context_.switches == 0)
            failKernel(where, "'break' is outside any loop or switch");
        into.push_back({StatementKind::Break, where});
        break;
    case WrittenStatement::Continue:
        if (context_.loops == 0)
            failKernel(where, "'continue' is outside any loop");
        into.push_back({StatementKind::Continue, where});
        break;
    case WrittenStatement::Return: into.push_back(returnStatement(written)); break;
    case WrittenStatement::Discard:
        failKernel(where, "'discard' is not supported: gpulab has no pixel shaders");
    }
}

/// Any statement, as a Block with a scope of its own.
Statement Checker::block(const ast::Statement& written) {
    const Override inside(context_.scope, newScope(context_.scope));
    Statement result{StatementKind::Block, written.where};
    if (written.kind != WrittenStatement::Block)
        statement(written, result.body);
    else
        for (const ast::Statement& inner : written.body)
            statement(inner, result.body);
    return result;
}

Statement Checker::loop(const ast::Statement& written) {
    const Override inside(context_.scope, newScope(context_.scope));
    Statement outer{StatementKind::Block, written.where};
    if (written.kind == WrittenStatement::For)
        statement(written.body.front(), outer.body);
    Statement result{written.kind == WrittenStatement::DoWhile ? StatementKind::DoWhile : StatementKind::Loop,
                     written.where};
    if (written.value)
        result.value = condition(*written.value);
    if (written.step)
        result.step = expression(*written.step);
    const Override looping(context_.loops, context_.loops + 1);
    result.body.push_back(block(written.body.back()));
    if (outer.body.empty())
        return result;
    outer.body.push_back(std::move(result));
    return outer;
}

Statement Checker::switchStatement(const ast::Statement& written) {
    if (!written.value)
        failKernel(written.where, "a switch needs a value");
    Expression value = expression(*written.value);
    const Base base = value.type->base;
    if (value.type->kind != Type::Kind::Scalar || isFloating(base))
        failKernel(value.where, fmt::format("a switch needs an integer, not '{}'", toString(*value.type)));
    if (isInteger64(base))
        failKernel(value.where, "a switch on a 64-bit integer is not supported");
    const Type* type = types_.vector(commonBase(base, Base::Int));
    Statement result{StatementKind::Switch, written.where, cast(std::move(value), type, written.where)};
    const Override inside(context_.scope, newScope(context_.scope));
    const Override switching(context_.switches, context_.switches + 1);
    std::set<std::optional<std::int64_t>> labels;
    for (const ast::Statement& inner : written.body) {
        if (inner.kind != WrittenStatement::Case && inner.kind != WrittenStatement::Default) {
            statement(inner, result.body);
            continue;
        }
        Statement label{inner.value ? StatementKind::Case : StatementKind::Default, inner.where};
        std::optional<std::int64_t> key;
        if (inner.value) {
            label.value = integerConstant(type, constantInteger(*inner.value, "a case"), inner.where);
            key = label.value->value[0].integer;
        }
        if (!labels.insert(key).second)
            failKernel(inner.where, fmt::format("this switch already has {}",
                                                key ? fmt::format("a case {}", *key) : "a default"));
        result.body.push_back(std::move(label));
    }
    return result;
}

Statement Checker::returnStatement(const ast::Statement& written) {
    const Function& function = *context_.function->function;
    const bool givesNothing = function.result->kind == Type::Kind::Void;
    context_.returns = true;
    if (!written.value) {
        if (!givesNothing)
            failKernel(written.where, fmt::format("'{}' must return a value of type '{}'", function.name,
                                                  toString(*function.result)));
        return {StatementKind::Return, written.where};
    }
    if (!givesNothing)
        return {StatementKind::Return, written.where, initialiser(*written.value, function.result)};
    Expression value = expression(*written.value);
    if (value.type != function.result)
        failKernel(value.where, fmt::format("'{}' is void and cannot return a value", function.name));
    return {.where = written.where,
            .body = {{StatementKind::Evaluate, written.where, std::move(value)},
                     {StatementKind::Return, written.where}}};
}

void Checker::declareLocal(const ast::TypeName& type, const ast::Declarator& declarator, Statements& into) {
    const Location& where = declarator.where;
    if (type.has("groupshared"))
        failKernel(where, "a groupshared variable must be a global");
    Variable variable = variableFrom(type, declarator);
    if (variable.constant && !variable.initial)
        failKernel(where, fmt::format("'{}' is const, and so needs a value", variable.name));
    if (!type.has("static")) {
        into.push_back(
            {.kind = StatementKind::Declare, .where = where, .variable = &addVariable(std::move(variable))});
        return;
    }
    if (variable.type->kind == Type::Kind::Object && !variable.type->isResource())
        failKernel(where, fmt::format("'{}' cannot be static", toString(*variable.type)));
    variable.storage = Variable::Storage::Static;
    if (!variable.initial || variable.initial->kind == Expression::Kind::Constant) {
        addVariable(std::move(variable));
        return;
    }
    // Its value is worked out when the thread first gets here.
    Expression value = std::move(*variable.initial);
    variable.initial.reset();
    const Type* truth = types_.vector(Base::Bool);
    const Variable& unset =
        program_.variables.emplace_back(Variable{.name = variable.name + "Unset",
                                                 .type = truth,
                                                 .where = where,
                                                 .storage = Variable::Storage::Static,
                                                 .initial = integerConstant(truth, 1, where)});
    const auto set = [&](const Variable& target, Expression to) {
        return Statement{StatementKind::Evaluate, where,
                         makeExpression(Expression::Kind::Assign, target.type, where, {},
                                        reference(target, where), std::move(to))};
    };
    const Variable& added = addVariable(std::move(variable));
    Statement first{.where = where,
                    .body = {set(added, std::move(value)), set(unset, integerConstant(truth, 0, where))}};
    into.push_back({.kind = StatementKind::If,
                    .where = where,
                    .value = reference(unset, where),
                    .body = {std::move(first)}});
}

} // namespace gpulab::hlsl
