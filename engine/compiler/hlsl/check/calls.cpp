#include "compiler/hlsl/built_in_types.h"
#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"
#include "compiler/hlsl/check/print_call.h"

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;
using Written = ast::Expression::Kind;

/// What the call gives, if the function only returns a constant and its arguments do nothing.
const Expression* constantResult(const Expression& call) {
    const std::vector<Statement>& body = call.function->body.body;
    if (body.size() != 1 || body[0].kind != Statement::Kind::Return)
        return nullptr;
    for (std::size_t i = 0; i < call.operands.size(); ++i)
        if (const Kind kind = call.operands[i].kind;
            (kind != Kind::Constant && kind != Kind::Variable) || call.function->parameters[i]->out)
            return nullptr;
    const std::optional<Expression>& value = body[0].value;
    return value && value->kind == Kind::Constant ? &*value : nullptr;
}

} // namespace

Expression Checker::call(const ast::Expression& written) {
    const ast::Expression& callee = written.operands[0];
    const ast::Name& name = callee.type.name;
    const Location& where = written.where;
    const auto arguments = [&] {
        Expressions values;
        values.reserve(written.operands.size());
        for (std::size_t i = 1; i < written.operands.size(); ++i)
            values.push_back(expression(written.operands[i]));
        return values;
    };
    if (callee.kind == Written::Member) {
        Expression object = expression(callee.operands[0]);
        return callMethod(std::move(object), name, arguments(), where);
    }
    if (callee.kind == Written::Type || (callee.kind == Written::Name && namesType(name))) {
        const Type* type = resolve(callee.type);
        Expressions values = arguments();
        const bool spellsShape = type->kind != Type::Kind::Scalar && numericName(name.last());
        if (values.size() == 1 && !spellsShape)
            return cast(std::move(values[0]), type, where);
        if (type->kind == Type::Kind::Struct)
            failKernel(where,
                       fmt::format("HLSL has no constructors; initialise '{}' with {{...}}", type->name));
        return construct(type, std::move(values), where);
    }
    if (callee.kind == Written::Name) {
        const Symbols found = lookUp(name);
        if (found.empty() || found[0]->kind == Symbol::Kind::Functions)
            return callNamed(name, arguments(), where);
    }
    Expression object = expression(callee);
    if (object.type->kind != Type::Kind::Struct)
        failKernel(where,
                   fmt::format("this is a value of type '{}', not a function", toString(*object.type)));
    Expressions operands = arguments();
    operands.insert(operands.begin(), std::move(object));
    return callOperator("()", std::move(operands), where);
}

Expression Checker::callNamed(const ast::Name& name, Expressions arguments, const Location& where) {
    const ast::NamePart& part = name.parts.back();
    std::vector<Callable*> candidates = candidatesIn(lookUp(name));
    const bool isMethod = !candidates.empty() && candidates[0]->owner;
    const bool isFree = name.parts.size() == 1 && !isMethod;
    // As in C++, a function is also found in the namespace of an argument's type.
    for (const Expression& argument : arguments)
        if (const auto details = details_.find(argument.type); isFree && details != details_.end())
            for (Callable* candidate : candidatesIn(details->second.scope->find(part.name)))
                if (!candidate->owner && !contains(candidates, candidate))
                    candidates.push_back(candidate);
    if (isFree && candidates.empty() && isOneOf(part.name, {"printf", "assert"}))
        return printCall(part.name, std::move(arguments), where, types_);
    if (isFree && isIntrinsic(part.name)) {
        if (candidates.empty())
            return callIntrinsic(part.name, std::move(arguments), where);
        const Match match = bestMatch(candidates, part, arguments, where);
        if (const auto cost = intrinsicCost(part.name, arguments);
            cost && (!match.callable || *cost < match.cost))
            return callIntrinsic(part.name, std::move(arguments), where);
    }
    if (candidates.empty())
        failUnknown(name, "function");
    Callable& callable = choose(candidates, part, arguments, where);
    std::optional<Expression> object;
    if (callable.self)
        object = self(where, part.name);
    return callFunction(callable, std::move(object), std::move(arguments), where);
}

Expression Checker::callMethod(Expression object, const ast::Name& name, Expressions arguments,
                               const Location& where) {
    const Type& type = *object.type;
    const ast::NamePart& part = name.parts.back();
    if (type.kind == Type::Kind::Object) {
        if (part.arguments.size() > 1)
            failKernel(where, fmt::format("too many template arguments for '{}'", part.name));
        const Type* argument = part.arguments.empty() ? nullptr : typeArgument(part.arguments[0]);
        return callObject(std::move(object), part.name, argument, std::move(arguments), where);
    }
    if (type.kind != Type::Kind::Struct)
        failKernel(where, fmt::format("'{}' has no method '{}'", toString(type), part.name));
    const Scope& scope = name.parts.size() > 1 ? *qualifier(name) : *details_.at(&type).scope;
    const Symbols found = scope.findInside(part.name);
    if (found.empty())
        failKernel(where, fmt::format("'{}' has no method '{}'{}", type.name, part.name,
                                      hint(part.name, scope.ownNames())));
    if (found[0]->kind != Symbol::Kind::Functions) {
        arguments.insert(arguments.begin(), member(std::move(object), name, where));
        return callOperator("()", std::move(arguments), where);
    }
    Callable& callable = choose(candidatesIn(found), part, arguments, where);
    return callFunction(callable, std::move(object), std::move(arguments), where);
}

Expression Checker::callOperator(const std::string& name, Expressions operands, const Location& where) {
    const ast::NamePart part{"operator" + name};
    const Type* type = operands[0].type;
    if (type->kind == Type::Kind::Struct && !details_.at(type).scope->findInside(part.name).empty()) {
        Expression object = std::move(operands[0]);
        operands.erase(operands.begin());
        return callMethod(std::move(object), {where, false, {part}}, std::move(operands), where);
    }
    std::vector<Callable*> candidates = candidatesIn(context_.scope->find(part.name));
    std::erase_if(candidates, [](const Callable* candidate) { return candidate->owner != nullptr; });
    if (candidates.empty())
        failKernel(where, fmt::format("'{}' has no '{}'", toString(*type), part.name));
    Callable& callable = choose(candidates, part, operands, where);
    return callFunction(callable, std::nullopt, std::move(operands), where);
}

Expression Checker::callIntrinsic(const std::string& name, Expressions arguments, const Location& where) {
    const Signature signature = intrinsicSignature(name, arguments, where, types_);
    Expression result = makeExpression(Kind::Intrinsic, signature.result, where, name);
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto& [type, out] = signature.parameters.at(i);
        result.operands.push_back(pass(std::move(arguments[i]), type, !out, out));
    }
    return fold(std::move(result));
}

Expression Checker::callObject(Expression object, const std::string& name, const Type* typeArgument,
                               Expressions arguments, const Location& where) {
    const Signature signature = methodSignature(*object.type, name, typeArgument, arguments, where, types_);
    const bool indexes = name == "[]";
    Expression result = makeExpression(indexes ? Kind::Index : Kind::Method, signature.result, where,
                                       indexes ? "" : name, std::move(object));
    result.assignable = signature.assignable;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const auto& [type, out] = signature.parameters.at(i);
        result.operands.push_back(pass(std::move(arguments[i]), type, !out, out));
    }
    if (!signature.hasStatus)
        return result;
    // No resource is tiled, so every access is mapped.
    Expression status =
        assign("", std::move(result.operands.back()), integerLiteral(1, where, types_), where);
    result.operands.pop_back();
    return makeExpression(Kind::Comma, signature.result, where, {}, std::move(status), std::move(result));
}

Expression Checker::callFunction(Callable& callable, std::optional<Expression> object, Expressions arguments,
                                 const Location& where) {
    Expression result = makeExpression(Kind::Call, callable.function->result, where, {});
    result.function = callable.function;
    if (callable.self && object) {
        if (!derivesFrom(object->type, callable.owner))
            failKernel(where, fmt::format("'{}' needs an object of type '{}'", callable.function->name,
                                          callable.owner->name));
        result.operands.push_back(std::move(*object));
    }
    for (std::size_t i = 0; i < callable.parameters.size(); ++i) {
        const Variable& parameter = *callable.parameters[i];
        if (i >= arguments.size()) {
            const Override inside(context_, Context{.scope = callable.scope});
            arguments.push_back(initialiser(*callable.defaults[i], parameter.type));
        }
        result.operands.push_back(pass(std::move(arguments[i]), parameter.type, parameter.in, parameter.out));
    }
    if (callable.onDemand && !callable.checked) {
        callable.instantiatedAt = where;
        if (callable.owner && !details_.at(callable.owner).complete) {
            waiting_.push_back(&callable);
        } else {
            const auto deeper = countInstance(where);
            checkBody(callable);
        }
    }
    // An array's length from a template, say. Calls of other functions are no constants in HLSL.
    if (const Expression* value = callable.onDemand ? constantResult(result) : nullptr)
        result = {.type = value->type, .where = where, .value = value->value};
    if (!object || callable.self || object->kind == Kind::Variable)
        return result;
    const Type* type = result.type; // A static method's object is evaluated all the same.
    return makeExpression(Kind::Comma, type, where, {}, std::move(*object), std::move(result));
}

} // namespace gpulab::hlsl
