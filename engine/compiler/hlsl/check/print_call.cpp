#include "compiler/hlsl/check/print_call.h"

#include "compiler/instrument/print_format.h"

namespace gpulab::hlsl {
namespace {

std::optional<std::string> stringIn(const Expression& argument) {
    const Type& type = *argument.type;
    if (argument.kind != Expression::Kind::Constant || type.kind != Type::Kind::Array ||
        type.element->kind != Type::Kind::Scalar || type.element->base != Base::Uint ||
        argument.value.empty() || argument.value.back().integer != 0)
        return std::nullopt;
    std::string text;
    for (std::size_t i = 0; i + 1 < argument.value.size(); ++i)
        text += static_cast<char>(argument.value[i].integer);
    return text;
}

PrintType printTypeOf(const Expression& argument) {
    const Type& type = *argument.type;
    if (stringIn(argument))
        return {PrintType::Base::Text, 1, "string"};
    if (type.kind != Type::Kind::Scalar && type.kind != Type::Kind::Vector)
        return {.name = toString(type)};
    using Printed = PrintType::Base;
    constexpr std::array printed{Printed::Bool,  Printed::Int,   Printed::Uint,   Printed::Int,
                                 Printed::Uint,  Printed::Int64, Printed::Uint64, Printed::Float,
                                 Printed::Float, Printed::Double};
    return {printed.at(static_cast<std::size_t>(type.base)), type.components(), toString(type)};
}

} // namespace

Expression printCall(const std::string& name, std::vector<Expression> arguments, const Location& where,
                     TypeTable& types) {
    const bool isAssert = name == "assert";
    std::vector<PrintType> given;
    given.reserve(arguments.size());
    for (const Expression& argument : arguments)
        given.push_back(printTypeOf(argument));
    const std::size_t at = isAssert ? 1 : 0;
    const std::string format = at < arguments.size() ? stringIn(arguments[at]).value_or("") : "";
    if (const std::string problem = checkPrintCall(isAssert, given, format); !problem.empty())
        failKernel(where, problem);
    if (at < arguments.size())
        arguments[at] = {.type = types.none(), .where = where, .name = format};
    return {Expression::Kind::Intrinsic, types.none(), where, name, std::move(arguments)};
}

} // namespace gpulab::hlsl
