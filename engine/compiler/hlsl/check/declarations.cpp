#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"

namespace gpulab::hlsl {

using Storage = Variable::Storage;

void Checker::declare(const ast::Declaration& declaration) {
    using Kind = ast::Declaration::Kind;
    if (declaration.isTemplate && declaration.kind != Kind::Function) {
        declareTemplate(declaration);
        return;
    }
    switch (declaration.kind) {
    case Kind::Variables:
        for (const ast::Declarator& declarator : declaration.declarators)
            declareGlobal(declaration.type, declarator);
        break;
    case Kind::Typedef: declareTypedef(declaration); break;
    case Kind::Function: declareFunction(declaration, nullptr); break;
    case Kind::Struct: declareStruct(declaration); break;
    case Kind::Enum: declareEnum(declaration); break;
    case Kind::Namespace: declareNamespace(declaration); break;
    case Kind::ConstantBuffer: declareConstantBuffer(declaration); break;
    case Kind::UsingNamespace:
    case Kind::Using: declareUsing(declaration); break;
    case Kind::StaticAssert: {
        const ast::Declarator& claim = declaration.declarators.at(0);
        if (claim.initial && constantInteger(*claim.initial, "a static assertion") == 0)
            failKernel(declaration.where, fmt::format("static assertion failed{}{}",
                                                      claim.name.empty() ? "" : ": ", claim.name));
        break;
    }
    }
}

void Checker::declareNamespace(const ast::Declaration& declaration) {
    Scope* scope = context_.scope;
    if (!declaration.name.parts.empty() && !declaration.name.last().empty()) {
        const std::string& name = declaration.name.last();
        const auto earlier = scope->symbols.find(name);
        if (earlier != scope->symbols.end() && earlier->second.kind == Symbol::Kind::Namespace)
            scope = earlier->second.scope;
        else
            scope = scope
                        ->add(name, {.kind = Symbol::Kind::Namespace,
                                     .where = declaration.where,
                                     .scope = newScope(scope, name)})
                        .scope;
    }
    const Override inside(context_.scope, scope);
    for (const ast::Declaration& member : declaration.members) {
        declare(member);
        checkWaitingBodies();
    }
}

void Checker::declareTypedef(const ast::Declaration& declaration) {
    for (const ast::Declarator& declarator : declaration.declarators) {
        const int aliasesBefore = aliases_;
        const Type* type = withDimensions(resolve(declaration.type), declarator.dimensions);
        const auto earlier = context_.scope->symbols.find(declarator.name);
        if (earlier != context_.scope->symbols.end() && earlier->second.kind == Symbol::Kind::Type &&
            earlier->second.type == type)
            continue;
        context_.scope->add(declarator.name, {.kind = Symbol::Kind::Type,
                                              .where = declarator.where,
                                              .type = type,
                                              .alias = aliases_ != aliasesBefore,
                                              .rowMajor = statedOrder(declaration.type)});
    }
}

void Checker::declareUsing(const ast::Declaration& declaration) {
    const ast::Name& name = declaration.name;
    const bool wholeNamespace = declaration.kind == ast::Declaration::Kind::UsingNamespace;
    const Symbols found = lookUp(name, wholeNamespace);
    if (found.empty())
        failUnknown(name, "name");
    if (wholeNamespace) {
        if (found[0]->kind != Symbol::Kind::Namespace)
            failKernel(name.where, fmt::format("'{}' is not a namespace", toString(name)));
        context_.scope->imports.push_back(found[0]->scope);
        return;
    }
    Symbol symbol = *found[0];
    symbol.where = name.where;
    const auto earlier = context_.scope->symbols.find(name.last());
    if (earlier == context_.scope->symbols.end() || earlier->second.kind != Symbol::Kind::Functions ||
        symbol.kind != Symbol::Kind::Functions) {
        context_.scope->add(name.last(), std::move(symbol));
        return;
    }
    for (Callable* function : symbol.functions)
        earlier->second.functions.push_back(function);
}

void Checker::flatten(const ast::Expression& written, Expressions& values) {
    if (written.kind != ast::Expression::Kind::List) {
        values.push_back(expression(written));
        return;
    }
    for (const ast::Expression& item : written.operands)
        flatten(item, values);
}

Expression Checker::initialiser(const ast::Expression& written, const Type* type) {
    if (written.kind != ast::Expression::Kind::List)
        return convert(expression(written), type);
    Expressions values;
    flatten(written, values);
    return construct(type, std::move(values), written.where);
}

Variable Checker::variableFrom(const ast::TypeName& type, const ast::Declarator& declarator) {
    Variable variable{.name = declarator.name,
                      .type = resolve(type),
                      .where = declarator.where,
                      .constant = type.has("const"),
                      .coherent = type.has("globallycoherent"),
                      .precise = type.has("precise"),
                      .semantic = declarator.semantic};
    requireComplete(*variable.type, declarator.where);
    const auto& dimensions = declarator.dimensions;
    if (!declarator.initial || dimensions.empty() || dimensions[0].kind != ast::Expression::Kind::Empty) {
        variable.type = withDimensions(variable.type, dimensions);
        if (declarator.initial)
            variable.initial = initialiser(*declarator.initial, variable.type);
        return variable;
    }
    const Type* element = withDimensions(variable.type, {dimensions.begin() + 1, dimensions.end()});
    Expressions values;
    flatten(*declarator.initial, values);
    std::size_t count = 0;
    for (const Expression& value : values)
        count += numberCount(*value.type);
    const std::size_t each = std::max<std::size_t>(numberCount(*element), 1);
    variable.type = arrayOf(element, static_cast<std::int64_t>((count + each - 1) / each), declarator.where);
    variable.initial = construct(variable.type, std::move(values), declarator.initial->where);
    return variable;
}

Variable& Checker::addVariable(Variable variable) {
    Variable& added = program_.variables.emplace_back(std::move(variable));
    const bool isLocal = added.storage == Storage::Local;
    context_.scope->add(
        added.name,
        {.where = added.where, .variable = &added, .home = isLocal ? context_.function : nullptr});
    return added;
}

void Checker::splitIntoParts(Variable& whole, bool ofConstants) {
    const Type& type = *whole.type;
    const bool isArray = type.kind == Type::Kind::Array;
    const bool isResource = holdsResources(type) || (ofConstants && isArray);
    whole.storage = isResource ? Storage::Resource : ofConstants ? Storage::ConstantBuffer : Storage::Uniform;
    if (type.isResource() && (whole.number = ++resourceCount_) > limits::lessonEntries)
        failKernel(whole.where,
                   fmt::format("the file has more than {} resources", formatCount(limits::lessonEntries)));
    for (std::size_t i = 0; isResource && i < (isArray ? type.length : type.members.size()); ++i) {
        Variable& part = program_.variables.emplace_back(Variable{
            .name = fmt::format("{}_{}", whole.name, isArray ? std::to_string(i) : type.members[i].name),
            .type = isArray ? type.element : type.members[i].type,
            .where = whole.where,
            .coherent = whole.coherent,
            .isOpen = whole.isOpen});
        whole.parts.push_back(&part);
        splitIntoParts(part, ofConstants);
    }
}

void Checker::declareGlobal(const ast::TypeName& type, const ast::Declarator& declarator) {
    Variable variable = variableFrom(type, declarator);
    const Location& where = declarator.where;
    const bool ofConstants = isOneOf(type.name.last(), {"ConstantBuffer", "TextureBuffer"});
    if (variable.type->kind == Type::Kind::Object && !variable.type->isResource())
        failKernel(where, fmt::format("'{}' cannot be a global", toString(*variable.type)));
    if (!type.has("static") && (holdsResources(*variable.type) || ofConstants)) {
        if (type.has("groupshared") || variable.initial)
            failKernel(where,
                       "a global resource cannot be groupshared, nor have a value unless it is static");
        variable.isOpen =
            !declarator.dimensions.empty() && declarator.dimensions[0].kind == ast::Expression::Kind::Empty;
        return splitIntoParts(addVariable(std::move(variable)), ofConstants);
    }
    if (type.has("groupshared")) {
        if (variable.initial)
            failKernel(where, "a groupshared variable cannot have an initial value");
        variable.storage = Storage::GroupShared;
    } else if (type.has("static")) {
        if (variable.constant && !variable.initial)
            variable.initial = cast(integerLiteral(0, where, types_), variable.type, where);
        variable.storage = Storage::Static;
    } else if (variable.initial && variable.constant) {
        warn(where,
             fmt::format("'{}' is taken as 'static const'; without 'static', Direct3D 12 ignores its value",
                         variable.name));
        variable.storage = Storage::Static;
    } else {
        variable.storage = Storage::Uniform;
    }
    addVariable(std::move(variable));
}

void Checker::declareConstantBuffer(const ast::Declaration& declaration) {
    const std::string& name = declaration.name.last();
    TypeDetails& details = newType(Type::Kind::Struct, name, context_.scope);
    const Variable& buffer = program_.variables.emplace_back(Variable{
        .name = name, .type = details.type, .where = declaration.where, .storage = Storage::ConstantBuffer});
    for (const ast::Declaration& member : declaration.members) {
        if (member.kind != ast::Declaration::Kind::Variables || member.type.has("static") ||
            member.type.has("groupshared") || holdsResources(*resolve(member.type))) {
            declare(member);
            continue;
        }
        for (const ast::Declarator& declarator : member.declarators)
            addField(details, member.type, declarator, &buffer);
    }
    details.complete = true;
}

} // namespace gpulab::hlsl
