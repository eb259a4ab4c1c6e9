#include "compiler/hlsl/check/checker.h"

namespace gpulab::hlsl {
namespace {

bool sameParameters(const Callable& a, const Callable& b) {
    return a.function && b.function && a.declaration->constMethod == b.declaration->constMethod &&
           std::equal(
               a.parameters.begin(), a.parameters.end(), b.parameters.begin(), b.parameters.end(),
               [](const Variable* x, const Variable* y) { return x->type == y->type && x->out == y->out; });
}

/// Whether a template's prototype and its definition are written alike.
bool sameTemplate(const Callable& prototype, const ast::Declaration& definition) {
    const ast::Declaration& first = *prototype.declaration;
    return !prototype.function && !first.body &&
           first.templateParameters.size() == definition.templateParameters.size() &&
           std::equal(first.parameters.begin(), first.parameters.end(), definition.parameters.begin(),
                      definition.parameters.end(), [&](const ast::Parameter& a, const ast::Parameter& b) {
                          return a.type.name.last() == b.type.name.last() ||
                                 (findNamed(first.templateParameters, a.type.name.last()) &&
                                  findNamed(definition.templateParameters, b.type.name.last()));
                      });
}

} // namespace

void Checker::makeSignature(Callable& callable) {
    const ast::Declaration& declaration = *callable.declaration;
    const Override inside(context_, Context{.scope = callable.scope});
    Function function{.name = callable.scope->prefix + declaration.name.last(),
                      .where = declaration.where,
                      .result = resolve(declaration.type)};
    if (callable.owner && !callable.isStatic) {
        callable.self = &program_.variables.emplace_back(Variable{.name = "this",
                                                                  .type = callable.owner,
                                                                  .where = declaration.where,
                                                                  .storage = Variable::Storage::Parameter,
                                                                  .constant = declaration.constMethod});
        function.parameters.push_back(callable.self);
    }
    const int aliasesBefore = aliases_;
    for (const auto& [attributes, type, declarator] : declaration.parameters) {
        for (const char* word : {"vertices", "indices", "primitives", "payload"})
            if (type.has(word))
                failKernel(
                    declarator.where,
                    fmt::format("'{}' is not supported: gpulab has no mesh shaders or mesh nodes", word));
        const Type* resolved = withDimensions(resolve(type), declarator.dimensions);
        if (resolved->kind == Type::Kind::Void)
            failKernel(type.name.where, "a parameter cannot be 'void'");
        const bool out = type.has("out") || type.has("inout");
        Variable& parameter = program_.variables.emplace_back(
            Variable{.name = declarator.name.empty() ? "unnamed" : declarator.name,
                     .type = resolved,
                     .where = declarator.where,
                     .storage = Variable::Storage::Parameter,
                     .constant = type.has("const"),
                     .in = !type.has("out") || type.has("in"),
                     .out = out,
                     .coherent = type.has("globallycoherent"),
                     .precise = type.has("precise"),
                     .semantic = declarator.semantic});
        callable.parameters.push_back(&parameter);
        callable.defaults.push_back(declarator.initial ? &*declarator.initial : nullptr);
        function.parameters.push_back(&parameter);
    }
    callable.aliases = aliases_ - aliasesBefore;
    callable.function = &program_.functions.emplace_back(std::move(function));
}

void Checker::redeclare(Callable& earlier, const Callable& later) {
    const ast::Declaration& declaration = *later.declaration;
    const auto refuse = [&](std::string_view problem) {
        throw Error(
            Fault::Kernel,
            {{Severity::Error, declaration.where, fmt::format("'{}' {}", earlier.function->name, problem)},
             {Severity::Note, earlier.declaration->where, "the first declaration is here"}});
    };
    if (earlier.function->result != later.function->result)
        refuse("differs from an earlier declaration only in its result");
    if (declaration.body && earlier.declaration->body)
        refuse("is already defined");
    for (std::size_t i = 0; i < later.defaults.size(); ++i)
        if (later.defaults[i])
            earlier.defaults[i] = later.defaults[i];
    if (!declaration.body)
        return;
    earlier.declaration = &declaration;
    earlier.function->where = declaration.where;
    for (std::size_t i = 0; i < later.parameters.size(); ++i)
        *earlier.parameters[i] = *later.parameters[i];
}

void Checker::declareFunction(const ast::Declaration& declaration, const Type* owner) {
    if (declaration.name.parts.size() > 1) {
        defineOutside(declaration);
        return;
    }
    Scope& home = *context_.scope;
    if (declaration.isTemplate && declaration.templateParameters.empty()) {
        specialiseFunction(declaration, home);
        return;
    }
    const std::string& name = declaration.name.last();
    Callable fresh{.declaration = &declaration,
                   .scope = &home,
                   .owner = owner,
                   .isStatic = declaration.type.has("static"),
                   .onDemand = home.inTemplate};
    if (!declaration.isTemplate)
        makeSignature(fresh);
    const auto known = home.symbols.find(name);
    Symbol& symbol = known != home.symbols.end() && known->second.kind == Symbol::Kind::Functions
                         ? known->second
                         : home.add(name, {.kind = Symbol::Kind::Functions, .where = declaration.where});
    Callable* callable = nullptr;
    for (Callable* earlier : symbol.functions) {
        if (declaration.isTemplate && sameTemplate(*earlier, declaration)) {
            earlier->declaration = &declaration;
            for (const auto& [arguments, instance] : earlier->instances) {
                if (!instance->declaration->body)
                    instance->declaration = &declaration;
                if (instance->instantiatedAt.line != 0)
                    waiting_.push_back(instance);
            }
            return;
        }
        if (earlier->scope == &home && sameParameters(*earlier, fresh) && earlier->aliases == fresh.aliases) {
            redeclare(*earlier, fresh);
            callable = earlier;
        }
    }
    if (!callable)
        callable = symbol.functions.emplace_back(&callables_.emplace_back(std::move(fresh)));
    if (!declaration.body || declaration.isTemplate || callable->onDemand)
        return;
    if (owner) {
        waiting_.push_back(callable);
        return;
    }
    std::vector<AttributedParameter> parameters;
    parameters.reserve(callable->parameters.size());
    for (std::size_t i = 0; i < callable->parameters.size(); ++i)
        parameters.push_back({callable->parameters[i], attributes(declaration.parameters[i].attributes)});
    declareEntryPoint(program_, *callable->function, attributes(declaration.attributes), parameters);
    checkBody(*callable);
}

/// A definition under a qualified name, such as `float Circle::area() {...}`.
void Checker::defineOutside(const ast::Declaration& declaration) {
    const ast::Name& name = declaration.name;
    if (!declaration.templateParameters.empty() && name.parts[name.parts.size() - 2].hasArguments)
        failKernel(declaration.where, "defining a method of a struct template outside it is not supported");
    Scope& home = *qualifier(name);
    const std::vector<Callable*> candidates = candidatesIn(home.findInside(name.last()));
    if (candidates.empty())
        failUnknown(name, "function");
    if (declaration.isTemplate && declaration.templateParameters.empty() && !candidates[0]->function) {
        specialiseFunction(declaration, home);
        return;
    }
    Callable fresh{.declaration = &declaration, .scope = &home};
    if (declaration.templateParameters.empty())
        makeSignature(fresh);
    for (Callable* earlier : candidates) {
        if (!fresh.function && sameTemplate(*earlier, declaration)) {
            earlier->declaration = &declaration;
            return;
        }
        if (sameParameters(*earlier, fresh)) {
            redeclare(*earlier, fresh);
            waiting_.push_back(earlier);
            return;
        }
    }
    failKernel(declaration.where, fmt::format("no declaration of '{}' has these parameters", toString(name)));
}

void Checker::checkBody(Callable& callable) {
    const ast::Declaration& declaration = *callable.declaration;
    if (callable.checked || !declaration.body)
        return;
    callable.checked = true;
    Function& function = *callable.function;
    const Override inside(context_, Context{.scope = newScope(callable.scope), .function = &callable});
    try {
        for (std::size_t i = 0; i < callable.parameters.size(); ++i) {
            const ast::Declarator& declarator = declaration.parameters[i].declarator;
            requireComplete(*callable.parameters[i]->type, declarator.where);
            if (!declarator.name.empty())
                context_.scope->add(
                    declarator.name,
                    {.where = declarator.where, .variable = callable.parameters[i], .home = &callable});
        }
        Statement body{.where = declaration.body->where};
        for (const ast::Statement& written : declaration.body->body)
            statement(written, body.body);
        if (function.result->kind != Type::Kind::Void && !context_.returns)
            failKernel(declaration.where, fmt::format("'{}' must return a value of type '{}'", function.name,
                                                      toString(*function.result)));
        function.body = std::move(body);
    } catch (const Error& error) {
        addUnique(errors_, error.diagnostics());
        if (callable.instantiatedAt.line != 0)
            addUnique(errors_, {{Severity::Note, callable.instantiatedAt,
                                 fmt::format("in the instance of '{}' that is called here", function.name)}});
    }
}

void Checker::checkWaitingBodies() {
    while (!waiting_.empty())
        for (Callable* callable : std::exchange(waiting_, {}))
            checkBody(*callable);
}

} // namespace gpulab::hlsl
