#include "base/limits.h"
#include "compiler/hlsl/check/checker.h"

namespace gpulab::hlsl {
namespace {

using Written = ast::Expression::Kind;

constexpr int mostInstances = 10'000;

TemplateArguments values(const std::vector<std::optional<TemplateArgument>>& deduced) {
    TemplateArguments arguments;
    arguments.reserve(deduced.size());
    for (const auto& argument : deduced)
        arguments.push_back(argument.value_or(TemplateArgument{}));
    return arguments;
}

std::string spell(const std::string& name, const TemplateArguments& arguments) {
    constexpr std::size_t longest = 200; // Nested instances would double their names at each level.
    Names pieces;
    for (const TemplateArgument& argument : arguments)
        pieces.push_back(argument.type ? toString(*argument.type) : std::to_string(argument.value));
    return fmt::format("{}<{}>", name, join(pieces, ", ").substr(0, longest));
}

} // namespace

Checker::Override<int> Checker::countInstance(const Location& where) {
    if (templateDepth_ >= limits::nesting)
        failKernel(where, fmt::format("templates are nested more than {} levels deep", limits::nesting));
    if (++instances_ > mostInstances)
        failKernel(where, fmt::format("templates have more than {} instances", formatCount(mostInstances)));
    return {templateDepth_, templateDepth_ + 1};
}

void Checker::declareTemplate(const ast::Declaration& declaration) {
    const bool isAlias = declaration.kind == ast::Declaration::Kind::Typedef;
    if (!isAlias && declaration.kind != ast::Declaration::Kind::Struct)
        failKernel(declaration.where, "only templates of functions, structs and aliases are supported");
    const std::string& name = isAlias ? declaration.declarators.at(0).name : declaration.name.last();
    if (!isAlias && declaration.name.parts.back().hasArguments) {
        const Symbols found = lookUp(declaration.name, true);
        if (found.empty() || !found[0]->pattern)
            failKernel(declaration.where, fmt::format("there is no template '{}' to specialise", name));
        if (declaration.defined)
            found[0]->pattern->specialisations.push_back(&declaration);
        return;
    }
    const auto earlier = context_.scope->symbols.find(name);
    if (earlier != context_.scope->symbols.end() && earlier->second.pattern) {
        if (!declaration.defined)
            return;
        if (!earlier->second.pattern->declaration->defined) {
            earlier->second.pattern->declaration = &declaration;
            return;
        }
    }
    context_.scope->add(name, {.kind = Symbol::Kind::Template,
                               .where = declaration.where,
                               .pattern = &templates_.emplace_back(Template{&declaration, context_.scope})});
}

TemplateArgument Checker::templateArgument(const ast::Expression& written) {
    if (written.kind == Written::Type || (written.kind == Written::Name && namesType(written.type.name)))
        return {resolve(written.type)};
    return {nullptr, constantInteger(written, "a template's argument")};
}

const Type* Checker::typeArgument(const ast::Expression& written) {
    if (written.kind != Written::Name && written.kind != Written::Type)
        failKernel(written.where, "expected a type");
    return resolve(written.type);
}

Checker::Deduced Checker::explicitArguments(const ast::Declaration& pattern, const ast::NamePart& part,
                                            const Location& where) {
    Deduced arguments(pattern.templateParameters.size());
    if (part.arguments.size() > arguments.size())
        failKernel(where, fmt::format("too many template arguments for '{}'", part.name));
    for (std::size_t i = 0; i < part.arguments.size(); ++i) {
        const ast::Expression& written = part.arguments[i];
        arguments[i] = pattern.templateParameters[i].type
                           ? TemplateArgument{nullptr, constantInteger(written, "a template's argument")}
                           : TemplateArgument{typeArgument(written)};
    }
    return arguments;
}

/// A scope in which the parameters mean the arguments. Fills in those that have defaults.
Scope* Checker::bind(const ast::Declaration& pattern, Scope* parent, Deduced& arguments,
                     const Location& where) {
    Scope* scope = newScope(parent);
    scope->inTemplate = true;
    const Override inside(context_, Context{.scope = scope});
    for (std::size_t i = 0; i < arguments.size(); ++i) {
        const ast::TemplateParameter& parameter = pattern.templateParameters[i];
        std::optional<TemplateArgument>& argument = arguments[i];
        if (!argument && parameter.fallback)
            argument = templateArgument(*parameter.fallback);
        if (!argument || (argument->type == nullptr) != parameter.type.has_value())
            failKernel(
                where,
                fmt::format("the arguments do not fit '{}': nothing says what its template parameter '{}' is",
                            pattern.name.last(), parameter.name));
        Symbol symbol{.kind = Symbol::Kind::Type, .where = parameter.where, .type = argument->type};
        if (parameter.type) {
            symbol.kind = Symbol::Kind::Constant;
            symbol.type = resolve(*parameter.type);
            symbol.value = argument->value;
            if (symbol.type->kind != Type::Kind::Scalar || isFloating(symbol.type->base))
                failKernel(parameter.where, "a template's value parameter must be an integer");
        }
        if (!parameter.name.empty())
            scope->add(parameter.name, std::move(symbol));
    }
    return scope;
}

/// The specialisation that fits and leaves least open, with its parameters bound; or nulls.
std::pair<const ast::Declaration*, Scope*> Checker::specialisationFor(const Template& pattern,
                                                                      const TemplateArguments& arguments,
                                                                      const Location& where) {
    std::pair<const ast::Declaration*, Scope*> best{};
    std::size_t leastOpen = 0;
    bool tied = false;
    for (const ast::Declaration* candidate : pattern.specialisations) {
        const ast::NamePart& part = candidate->name.parts.back();
        Deduced deduced(candidate->templateParameters.size());
        const std::optional<std::size_t> open = deduceSpecialisation(*candidate, arguments, deduced);
        if (!open)
            continue;
        Scope* scope = bind(*candidate, pattern.scope, deduced, where);
        const Override inside(context_, Context{.scope = scope});
        Deduced meant = explicitArguments(*pattern.declaration, part, candidate->where);
        bind(*pattern.declaration, pattern.scope, meant, candidate->where);
        if (values(meant) != arguments || (best.first && *open > leastOpen))
            continue;
        tied = best.first && *open == leastOpen;
        best = {candidate, scope};
        leastOpen = *open;
    }
    if (tied)
        failKernel(where, fmt::format("several specialisations fit '{}'",
                                      spell(pattern.declaration->name.last(), arguments)));
    return best;
}

const Type* Checker::instantiate(Template& pattern, const ast::NamePart& part, const Location& where) {
    const ast::Declaration* declaration = pattern.declaration;
    Deduced given = explicitArguments(*declaration, part, where);
    const auto deeper = countInstance(where);
    Scope* scope = bind(*declaration, pattern.scope, given, where);
    const TemplateArguments arguments = values(given);
    for (const auto& [known, type] : pattern.instances)
        if (known == arguments) {
            --instances_;
            return type;
        }
    if (declaration->kind == ast::Declaration::Kind::Typedef) {
        const Override inside(context_, Context{.scope = scope});
        const Type* type = withDimensions(resolve(declaration->type), declaration->declarators[0].dimensions);
        return pattern.instances.emplace_back(arguments, type).second;
    }
    if (const auto special = specialisationFor(pattern, arguments, where); special.first)
        std::tie(declaration, scope) = special;
    if (!declaration->defined)
        failKernel(where, fmt::format("'{}' is not defined", spell(part.name, arguments)));
    TypeDetails& details = newType(Type::Kind::Struct, spell(part.name, arguments), scope);
    details.origin = &pattern;
    details.arguments = arguments;
    scope->add(
        part.name,
        {.kind = Symbol::Kind::Type, .where = declaration->where, .type = details.type, .pattern = &pattern});
    pattern.instances.emplace_back(arguments, details.type);
    defineStruct(details, *declaration);
    return details.type;
}

/// The instance that suits a call, as yet without a body. Throws if there is none.
Callable* Checker::instantiate(Callable& pattern, const ast::NamePart& part, const Expressions& arguments,
                               const Location& where) {
    const ast::Declaration& declaration = *pattern.declaration;
    Deduced deduced = deduceCall(declaration, part, arguments, where);
    const auto deeper = countInstance(where);
    Scope* scope = bind(declaration, pattern.scope, deduced, where);
    for (const auto& [known, instance] : pattern.instances)
        if (known == values(deduced)) {
            --instances_;
            return instance;
        }
    Callable instance{.declaration = &declaration,
                      .scope = scope,
                      .owner = pattern.owner,
                      .isStatic = pattern.isStatic,
                      .isInstance = true,
                      .onDemand = true};
    makeSignature(instance);
    return pattern.instances.emplace_back(values(deduced), &callables_.emplace_back(std::move(instance)))
        .second;
}

void Checker::specialiseFunction(const ast::Declaration& declaration, Scope& home) {
    Expressions arguments;
    for (const ast::Parameter& parameter : declaration.parameters)
        arguments.push_back(
            {.type = withDimensions(resolve(parameter.type), parameter.declarator.dimensions)});
    const ast::NamePart& part = declaration.name.parts.back();
    for (Callable* pattern : candidatesIn(home.findInside(part.name))) {
        if (pattern->function || pattern->declaration->parameters.size() != arguments.size())
            continue;
        Callable* instance = nullptr;
        try {
            instance = instantiate(*pattern, part, arguments, declaration.where);
        } catch (const Error&) {
            continue;
        }
        if (!std::equal(arguments.begin(), arguments.end(), instance->parameters.begin(),
                        [](const Expression& a, const Variable* b) { return a.type == b->type; }))
            continue;
        if (instance->checked)
            failKernel(declaration.where, fmt::format("this instance of '{}' exists already", part.name));
        instance->declaration = &declaration;
        for (std::size_t i = 0; i < arguments.size(); ++i)
            instance->parameters[i]->constant = declaration.parameters[i].type.has("const");
        waiting_.push_back(instance);
        return;
    }
    failKernel(declaration.where, fmt::format("no template '{}' fits this specialisation", part.name));
}

} // namespace gpulab::hlsl
