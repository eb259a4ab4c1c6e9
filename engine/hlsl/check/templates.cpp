#include "base/limits.h"
#include "hlsl/check/checker.h"

namespace gpulab::hlsl {
namespace {

using Written = ast::Expression::Kind;

constexpr int mostInstances = 10'000;

bool isName(const ast::Expression& written) {
    return written.kind == Written::Name || written.kind == Written::Type;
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
    if (!isName(written))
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
        bool fits = part.arguments.size() <= arguments.size();
        std::size_t open = deduced.size();
        for (std::size_t i = 0; fits && i < part.arguments.size(); ++i) {
            const ast::Expression& written = part.arguments[i];
            fits = deduce(*candidate, written, arguments[i], deduced);
            if (isName(written) && parameterIndex(*candidate, written.type.name))
                open += 100;
        }
        if (!fits || contains(deduced, std::nullopt))
            continue;
        Scope* scope = bind(*candidate, pattern.scope, deduced, where);
        const Override inside(context_, Context{.scope = scope});
        Deduced meant = explicitArguments(*pattern.declaration, part, candidate->where);
        bind(*pattern.declaration, pattern.scope, meant, candidate->where);
        if (values(meant) != arguments || (best.first && open > leastOpen))
            continue;
        tied = best.first && open == leastOpen;
        best = {candidate, scope};
        leastOpen = open;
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
    const Deduced given = explicitArguments(declaration, part, where);
    Deduced deduced = given;
    for (const bool literals : {false, true}) // A literal yields to what the others say.
        for (std::size_t i = 0; i < std::min(arguments.size(), declaration.parameters.size()); ++i) {
            const ast::Parameter& parameter = declaration.parameters[i];
            if (arguments[i].literal != literals)
                continue;
            Deduced found(deduced.size());
            deduce(declaration, parameter.type, parameter.declarator.dimensions, arguments[i].type, found);
            for (std::size_t k = 0; k < found.size(); ++k)
                if (const auto& one = found[k]; one && !given[k] && !agree(deduced[k], *one) && !literals)
                    failKernel(where,
                               fmt::format("the arguments of '{}' disagree on the template parameter '{}'",
                                           part.name, declaration.templateParameters[k].name));
        }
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
