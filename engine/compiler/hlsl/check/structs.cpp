#include "base/limits.h"
#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"

namespace gpulab::hlsl {

TypeDetails& Checker::newType(Type::Kind kind, const std::string& name, Scope* parent) {
    Type* type = types_.declare(kind, parent->prefix + name);
    return details_[type] = {.type = type, .scope = newScope(parent, name)};
}

void Checker::declareStruct(const ast::Declaration& declaration) {
    const std::string& name = declaration.name.last();
    Scope* home = declaration.name.parts.size() > 1 ? qualifier(declaration.name) : context_.scope;
    TypeDetails* details = nullptr;
    if (const auto earlier = home->symbols.find(name); earlier != home->symbols.end()) {
        const Symbol& symbol = earlier->second;
        if (symbol.kind == Symbol::Kind::Type && symbol.type->kind == Type::Kind::Struct &&
            !(declaration.defined && details_.at(symbol.type).complete))
            details = &details_.at(symbol.type);
    }
    if (!details) {
        details = &newType(Type::Kind::Struct, name, home);
        home->add(name, {.kind = Symbol::Kind::Type, .where = declaration.where, .type = details->type});
    }
    if (declaration.defined)
        defineStruct(*details, declaration);
}

void Checker::defineStruct(TypeDetails& details, const ast::Declaration& declaration) {
    const auto deeper = descend(declaration.where);
    const Override inside(context_, Context{.scope = details.scope});
    for (const ast::Attribute& attribute : declaration.attributes)
        if (toLower(attribute.name) == "nodetrackrwinputsharing")
            details.type->tracksSharing = true;
    if (declaration.base) {
        const Location& where = declaration.base->name.where;
        const Type* base = resolve(*declaration.base);
        if (base->kind != Type::Kind::Struct)
            failKernel(where,
                       fmt::format("a struct can only inherit from a struct, not '{}'", toString(*base)));
        requireComplete(*base, where);
        const TypeDetails& inherited = details_.at(base);
        if (inherited.depth >= limits::nesting)
            failKernel(where, fmt::format("types are nested more than {} levels deep", limits::nesting));
        details.base = base;
        details.weight = inherited.weight;
        details.depth = inherited.depth + 1;
        details.type->members = base->members;
        details.scope->imports.push_back(inherited.scope);
    }
    for (const ast::Declaration& member : declaration.members) {
        if (member.kind == ast::Declaration::Kind::Function)
            declareFunction(member, details.type);
        else if (member.kind != ast::Declaration::Kind::Variables || member.type.has("static"))
            declare(member);
        else
            for (const ast::Declarator& declarator : member.declarators)
                addField(details, member.type, declarator, nullptr);
    }
    details.complete = true;
}

void Checker::addField(TypeDetails& details, const ast::TypeName& type, const ast::Declarator& declarator,
                       const Variable* buffer) {
    const Location& where = declarator.where;
    if (declarator.initial && !buffer)
        failKernel(where, "a struct's field cannot have an initial value");
    if (declarator.initial)
        warn(where, fmt::format("the initial value of '{}' is ignored in a cbuffer", declarator.name));
    const Type* fieldType = withDimensions(resolve(type), declarator.dimensions);
    if (const std::optional<std::int64_t> width = bitWidthOf(*fieldType, declarator); width && !buffer)
        return addBitField(details, fieldType, declarator, *width);
    if (declarator.bitWidth)
        failKernel(where, "a bit field must be in a struct");
    requireComplete(*fieldType, where);
    if (fieldType->kind == Type::Kind::Object && !fieldType->isResource())
        failKernel(where, fmt::format("'{}' is not supported inside a struct", toString(*fieldType)));
    const auto [weight, depth] = weightAndDepth(*fieldType);
    details.weight += weight;
    details.depth = std::max(details.depth, depth + 1);
    if (details.depth > limits::nesting)
        failKernel(where, fmt::format("types are nested more than {} levels deep", limits::nesting));
    if (details.weight > limits::fieldsPerElement)
        failKernel(where, fmt::format("a struct may hold at most {} numbers",
                                      formatCount(limits::fieldsPerElement)));
    std::vector<Member>& members = details.type->members;
    const bool rowMajor = statedOrder(type).value_or(type.rowMajorByDefault);
    context_.scope->add(declarator.name, {.kind = Symbol::Kind::Field,
                                          .where = where,
                                          .variable = buffer,
                                          .type = details.type,
                                          .value = static_cast<std::int64_t>(members.size())});
    members.push_back(
        {declarator.name, fieldType, where, declarator.semantic, rowMajor, declarator.packOffset});
}

void Checker::declareEnum(const ast::Declaration& declaration) {
    const Type* underlying = declaration.base ? resolve(*declaration.base) : types_.vector(Base::Int);
    if (underlying->kind != Type::Kind::Scalar || isFloating(underlying->base))
        failKernel(declaration.where,
                   fmt::format("an enum is based on an integer type, not '{}'", toString(*underlying)));
    const std::string& name = declaration.name.last();
    Scope* home = context_.scope;
    TypeDetails& details = newType(Type::Kind::Scalar, name, home);
    details.type->base = underlying->base;
    home->add(name, {.kind = Symbol::Kind::Type, .where = declaration.where, .type = details.type});
    const Override inside(context_.scope, details.scope);
    std::uint64_t next = 0;
    for (const ast::Declarator& enumerator : declaration.declarators) {
        if (enumerator.initial)
            next = static_cast<std::uint64_t>(constantInteger(*enumerator.initial, "an enumerator's value"));
        const Symbol symbol{.kind = Symbol::Kind::Constant,
                            .where = enumerator.where,
                            .type = details.type,
                            .value = static_cast<std::int64_t>(next++)};
        details.scope->add(enumerator.name, symbol);
        if (!declaration.scoped)
            home->add(enumerator.name, symbol);
    }
    // Until here its enumerators are plain integers to each other.
    details.scoped = declaration.scoped;
    details.complete = true;
}

std::pair<std::size_t, int> Checker::weightAndDepth(const Type& type) {
    if (type.kind == Type::Kind::Array) {
        const auto [weight, depth] = weightAndDepth(*type.element);
        return {weight * type.length, depth + 1};
    }
    if (type.kind == Type::Kind::Struct)
        return {details_.at(&type).weight, details_.at(&type).depth};
    return {static_cast<std::size_t>(type.components()), 0};
}

/// A struct derives from itself.
bool Checker::derivesFrom(const Type* type, const Type* base) {
    for (; type && type->kind == Type::Kind::Struct; type = details_.at(type).base)
        if (type == base)
            return true;
    return false;
}

bool Checker::isScopedEnum(const Type* type) {
    return type->kind == Type::Kind::Scalar && !type->name.empty() && details_.at(type).scoped;
}

} // namespace gpulab::hlsl
