#include "compiler/hlsl/builtins.h"
#include "compiler/hlsl/emit/function_writer.h"
#include "compiler/instrument/print_format.h"

#include <utility>

namespace gpulab::hlsl::emit {
namespace {

using Kind = Expression::Kind;

/// Whether GLSL can take it as an `out` argument as it stands.
bool isPlainVariable(const Expression& expression) {
    if (expression.kind == Kind::Variable)
        return expression.variable->storage <= Variable::Storage::Static && !expression.variable->constant;
    if (expression.kind == Kind::Member)
        return isPlainVariable(expression.operands[0]);
    return expression.kind == Kind::Index && expression.operands[0].type->kind == Type::Kind::Array &&
           expression.operands[1].kind == Kind::Constant && isPlainVariable(expression.operands[0]);
}

} // namespace

std::string FunctionWriter::call(const Expression& expression) {
    const Function& function = *expression.function;
    const Operands& operands = expression.operands;
    const bool ordered =
        operands.size() > 1 && std::any_of(operands.begin(), operands.end(),
                                           [&](const auto& operand) { return unit_.effects.in(operand); });
    struct CopyBack {
        Lvalue lvalue;
        const Type* type;
        std::string name;
    };
    std::vector<CopyBack> copies;
    ResourceArguments resources(operands.size());
    Names arguments;
    for (std::size_t i = 0; i < operands.size(); ++i) {
        const Variable& parameter = *function.parameters[i];
        const Expression& operand = operands[i];
        const Type& type = *parameter.type;
        if (type.isResource() && parameter.in && !unit_.flow.isAssigned(parameter) &&
            unit_.flow.candidates(operand, resources_).size() == 1) {
            resources[i] = &resource(operand);
        } else if (!hasValue(type)) {
            discard(operand);
        } else if (!parameter.out) {
            arguments.push_back(pin(type, value(operand),
                                    ordered && operand.kind != Kind::Constant ? Hold::Frozen : Hold::Once));
        } else if (isPlainVariable(operand) && sameType(*operand.type, type)) {
            arguments.push_back(value(operand));
        } else {
            Lvalue target = lvalueOf(operand, Hold::Frozen);
            arguments.push_back(
                temporary(type, parameter.in ? convert(*operand.type, type, load(target)) : ""));
            if (!type.isResource() || unit_.flow.isAssigned(parameter))
                copies.push_back({std::move(target), &type, arguments.back()});
        }
    }

    std::string text = callText(unit_.instance(function, resources, expression.where), arguments);
    if (!hasValue(*function.result))
        step(std::exchange(text, ""));
    else if (!copies.empty())
        text = temporary(*function.result, text);
    for (const CopyBack& copy : copies)
        store(copy.lvalue, convert(*copy.type, *copy.lvalue.type, copy.name));
    return text;
}

std::string FunctionWriter::intrinsic(const Expression& expression) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    if (name.starts_with("Interlocked")) {
        atomic(expression, lvalueOf(operands[0], Hold::Frozen), 1);
        return "";
    }
    if (name.find("Barrier") != std::string::npos) {
        barrier(expression);
        return "";
    }
    if (name == "GetRemainingRecursionLevels") {
        unit_.node(name, expression.where);
        return "gpulab_remaining_recursion()";
    }
    if (name == "printf" || name == "assert") {
        // They stay as they are, for compiler/instrument/print_code.h. An assert's values are only wanted if
        // it fails.
        Names texts;
        for (const Expression& operand : operands)
            texts.push_back(operand.type->kind == Type::Kind::Void ? quoteLiteral(operand.name)
                                                                   : enclose([&] { return value(operand); }));
        step(callText(name, texts));
        return "";
    }
    if (!hasOutOperands(expression)) {
        Names texts = values(operands);
        std::transform(texts.begin(), texts.end(), texts.begin(), tight);
        return library_.intrinsic(expression, texts);
    }

    const Signature signature = intrinsicSignature(name, operands, expression.where, types_.table());
    Names texts;
    for (std::size_t i = 0; i < operands.size(); ++i)
        texts.push_back(signature.parameters[i].out ? temporary(*signature.parameters[i].type)
                                                    : pin(*operands[i].type, value(operands[i])));
    std::string text = library_.intrinsic(expression, texts);
    if (hasValue(*expression.type))
        text = temporary(*expression.type, text);
    else
        step(std::exchange(text, ""));
    for (std::size_t i = 0; i < operands.size(); ++i)
        if (signature.parameters[i].out)
            storeTo(operands[i], *signature.parameters[i].type, texts[i]);
    return text;
}

std::string FunctionWriter::method(const Expression& expression) {
    const Object object = expression.operands[0].type->object;
    if (object <= Object::ByteAddressBuffer)
        return bufferMethod(expression);
    return object == Object::Texture ? textureMethod(expression) : nodeMethod(expression);
}

} // namespace gpulab::hlsl::emit
