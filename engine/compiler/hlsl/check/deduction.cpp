#include "compiler/hlsl/check/checker.h"

namespace gpulab::hlsl {
namespace {

bool isName(const ast::Expression& written) {
    return written.kind == ast::Expression::Kind::Name || written.kind == ast::Expression::Kind::Type;
}

/// The place of the template parameter that this is, if it is one.
std::optional<std::size_t> parameterIndex(const ast::Declaration& pattern, const ast::Name& name) {
    if (!name.isPlain())
        return std::nullopt;
    const ast::TemplateParameter* parameter = findNamed(pattern.templateParameters, name.last());
    if (!parameter)
        return std::nullopt;
    return static_cast<std::size_t>(parameter - pattern.templateParameters.data());
}

bool agree(std::optional<TemplateArgument>& known, TemplateArgument actual) {
    if (!known)
        known = actual;
    return *known == actual;
}

} // namespace

bool Checker::deduce(const ast::Declaration& pattern, const ast::Expression& written, TemplateArgument actual,
                     Deduced& deduced) {
    if (!isName(written))
        return true;
    if (actual.type)
        return deduce(pattern, written.type, written.type.dimensions, actual.type, deduced);
    const auto index = parameterIndex(pattern, written.type.name);
    return !index || agree(deduced[*index], actual);
}

/// Learns what it can from one type. False on a contradiction; whether the rest fits is found out later.
bool Checker::deduce(const ast::Declaration& pattern, const ast::TypeName& written,
                     const std::vector<ast::Expression>& dimensions, const Type* actual, Deduced& deduced) {
    for (const ast::Expression& length : dimensions) {
        if (actual->kind != Type::Kind::Array)
            return true;
        if (!deduce(pattern, length, {nullptr, static_cast<std::int64_t>(actual->length)}, deduced))
            return false;
        actual = actual->element;
    }
    if (const auto index = parameterIndex(pattern, written.name))
        return agree(deduced[*index], {actual});
    const ast::NamePart& part = written.name.parts.back();
    TemplateArguments inner;
    if (part.name == "vector" && actual->isNumeric() && actual->kind != Type::Kind::Matrix)
        inner = {{types_.vector(actual->base)}, {nullptr, actual->columns}};
    else if (part.name == "matrix" && actual->kind == Type::Kind::Matrix)
        inner = {{types_.vector(actual->base)}, {nullptr, actual->rows}, {nullptr, actual->columns}};
    else if (actual->kind == Type::Kind::Object && actual->element)
        inner = {{actual->element}};
    else if (part.name == "ConstantBuffer")
        inner = {{actual}};
    for (const Type* type = actual; type && type->kind == Type::Kind::Struct; type = details_.at(type).base)
        if (const TypeDetails& details = details_.at(type);
            details.origin && details.origin->declaration->name.last() == part.name)
            inner = details.arguments;
    for (std::size_t i = 0; i < std::min(inner.size(), part.arguments.size()); ++i)
        if (!deduce(pattern, part.arguments[i], inner[i], deduced))
            return false;
    return true;
}

Checker::Deduced Checker::deduceCall(const ast::Declaration& pattern, const ast::NamePart& part,
                                     const Expressions& arguments, const Location& where) {
    const Deduced given = explicitArguments(pattern, part, where);
    Deduced deduced = given;
    for (const bool literals : {false, true}) // A literal yields to what the others say.
        for (std::size_t i = 0; i < std::min(arguments.size(), pattern.parameters.size()); ++i) {
            const ast::Parameter& parameter = pattern.parameters[i];
            if (arguments[i].literal != literals)
                continue;
            Deduced found(deduced.size());
            deduce(pattern, parameter.type, parameter.declarator.dimensions, arguments[i].type, found);
            for (std::size_t k = 0; k < found.size(); ++k)
                if (const auto& one = found[k]; one && !given[k] && !agree(deduced[k], *one) && !literals)
                    failKernel(where,
                               fmt::format("the arguments of '{}' disagree on the template parameter '{}'",
                                           part.name, pattern.templateParameters[k].name));
        }
    return deduced;
}

/// How much the specialisation leaves open, if it settles all its parameters. A bare parameter weighs most.
std::optional<std::size_t> Checker::deduceSpecialisation(const ast::Declaration& candidate,
                                                         const TemplateArguments& arguments,
                                                         Deduced& deduced) {
    const ast::NamePart& part = candidate.name.parts.back();
    if (part.arguments.size() > arguments.size())
        return std::nullopt;
    std::size_t open = deduced.size();
    for (std::size_t i = 0; i < part.arguments.size(); ++i) {
        const ast::Expression& written = part.arguments[i];
        if (!deduce(candidate, written, arguments[i], deduced))
            return std::nullopt;
        if (isName(written) && parameterIndex(candidate, written.type.name))
            open += 100;
    }
    return contains(deduced, std::nullopt) ? std::nullopt : std::optional(open);
}

} // namespace gpulab::hlsl
