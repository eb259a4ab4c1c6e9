#include "base/limits.h"
#include "compiler/hlsl/built_in_types.h"
#include "compiler/hlsl/check/checker.h"
#include "compiler/source/plain_words.h"

namespace gpulab::hlsl {

/// The scope that all but the last part name, or null if the name is not qualified.
Scope* Checker::qualifier(const ast::Name& name) {
    Scope* scope = name.global ? &scopes_.front() : nullptr;
    for (std::size_t i = 0; i + 1 < name.parts.size(); ++i) {
        const ast::NamePart& part = name.parts[i];
        const Symbols found =
            scope ? scope->findInside(part.name, true) : context_.scope->find(part.name, true);
        if (found.empty())
            failKernel(name.where, fmt::format("unknown namespace or struct '{}'{}", part.name,
                                               hint(part.name, scope ? scope->ownNames()
                                                                     : context_.scope->visibleNames())));
        if (found[0]->kind == Symbol::Kind::Namespace) {
            scope = found[0]->scope;
            continue;
        }
        const Type* type = symbolType(*found[0], part, name.where);
        if (!details_.contains(type))
            failKernel(name.where, fmt::format("'{}' has no members", toString(*type)));
        scope = details_.at(type).scope;
    }
    return scope;
}

Checker::Symbols Checker::lookUp(const ast::Name& name, bool typesOnly) {
    const Scope* scope = qualifier(name);
    return scope ? scope->findInside(name.last(), typesOnly) : context_.scope->find(name.last(), typesOnly);
}

bool Checker::namesType(const ast::Name& name) {
    const Symbols found = lookUp(name);
    if (found.empty())
        return name.parts.size() == 1 && isBuiltInType(name.last());
    return found[0]->kind == Symbol::Kind::Type || found[0]->kind == Symbol::Kind::Template;
}

void Checker::failUnknown(const ast::Name& name, std::string_view what) {
    if (const std::string_view feature = missingFeature(name.last()); !feature.empty())
        failKernel(name.where, fmt::format("'{}' is not supported: gpulab has no {}", name.last(), feature));
    const Scope* scope = qualifier(name);
    Names known = scope ? scope->ownNames() : context_.scope->visibleNames();
    if (!scope && what != "name")
        for (std::string& builtIn : builtInTypeNames())
            known.push_back(std::move(builtIn));
    if (!scope && what == "function")
        for (std::string& intrinsic : intrinsicNames())
            known.push_back(std::move(intrinsic));
    failKernel(name.where, fmt::format("unknown {} '{}'{}", what, toString(name),
                                       foreignNameHint(name.last(), Language::Hlsl).empty()
                                           ? hint(name.last(), std::move(known))
                                           : foreignNameHint(name.last(), Language::Hlsl)));
}

const Type* Checker::resolve(const ast::TypeName& type) {
    const ast::Name& name = type.name;
    const auto deeper = descend(name.where);
    const Type* result = nullptr;
    if (const Symbols found = lookUp(name, true); !found.empty())
        result = symbolType(*found[0], name.parts.back(), name.where);
    else if (name.parts.size() == 1)
        result = builtInType(name.parts[0], name.where);
    if (!result && !lookUp(name).empty())
        failKernel(name.where, fmt::format("'{}' is not a type", toString(name)));
    if (!result)
        failUnknown(name, "type");
    return withDimensions(result, type.dimensions);
}

const Type* Checker::symbolType(const Symbol& symbol, const ast::NamePart& part, const Location& where) {
    if (symbol.kind == Symbol::Kind::Namespace)
        failKernel(where, fmt::format("'{}' is a namespace, not a type", part.name));
    // Inside a template, its bare name is the instance at hand.
    if (symbol.pattern && (part.hasArguments || !symbol.type))
        return instantiate(*symbol.pattern, part, where);
    if (part.hasArguments)
        failKernel(where, fmt::format("'{}' is not a template", part.name));
    aliases_ += symbol.alias ? 1 : 0;
    return symbol.type;
}

const Type* Checker::vectorOrMatrix(const ast::NamePart& part, const Location& where) {
    const bool isMatrix = part.name == "matrix";
    if (part.arguments.size() > (isMatrix ? 3U : 2U))
        failKernel(where, fmt::format("too many template arguments for '{}'", part.name));
    const Type* scalar =
        part.arguments.empty() ? types_.vector(Base::Float) : typeArgument(part.arguments[0]);
    if (scalar->kind != Type::Kind::Scalar)
        failKernel(where, fmt::format("a {} holds scalars, not '{}'", part.name, toString(*scalar)));
    const auto side = [&](std::size_t i) {
        const std::int64_t size =
            i < part.arguments.size() ? constantInteger(part.arguments[i], "a size") : 4;
        if (size < 1 || size > 4)
            failKernel(part.arguments[i].where,
                       fmt::format("a {}'s size is 1 to 4, not {}", part.name, size));
        return static_cast<int>(size);
    };
    const int first = side(1);
    aliases_ += first == 1 && !isMatrix ? 1 : 0;
    return isMatrix ? types_.matrix(scalar->base, first, side(2)) : types_.vector(scalar->base, first);
}

const Type* Checker::builtInType(const ast::NamePart& part, const Location& where) {
    const std::string& name = part.name;
    const auto takes = [&](std::size_t count) {
        if (part.arguments.size() != count)
            failKernel(where, count == 0 ? fmt::format("'{}' is not a template", name)
                                         : fmt::format("'{0}' needs one type, as in '{0}<T>'", name));
    };
    if (const auto numeric = numericName(name, has16Bits_)) {
        takes(0);
        aliases_ += numeric->alias ? 1 : 0;
        return numeric->rows > 0 ? types_.matrix(numeric->base, numeric->rows, numeric->columns)
                                 : types_.vector(numeric->base, numeric->columns);
    }
    if (name == "void")
        return types_.none();
    if (name == "vector" || name == "matrix")
        return vectorOrMatrix(part, where);
    const auto element = [&](bool mustBeStruct) {
        takes(1);
        const Type* type = typeArgument(part.arguments[0]);
        requireComplete(*type, where);
        if (type->kind == Type::Kind::Object || (mustBeStruct && type->kind != Type::Kind::Struct))
            failKernel(where, fmt::format("'{}' holds {}, not '{}'", name,
                                          mustBeStruct ? "a struct" : "values", toString(*type)));
        return type;
    };
    if (name == "ConstantBuffer" || name == "TextureBuffer")
        return element(true);
    const ObjectName* object = objectName(name);
    if (!object)
        return nullptr;
    const Type* held = nullptr;
    if (object->element == ObjectName::Element::None) {
        takes(0);
    } else if (object->element == ObjectName::Element::Required) {
        held = element(object->object != Object::StructuredBuffer);
    } else {
        held = part.arguments.empty() ? types_.vector(Base::Float, 4) : element(false);
        if (held->kind != Type::Kind::Scalar && held->kind != Type::Kind::Vector)
            failKernel(where, fmt::format("'{}' holds scalars or vectors, not '{}'", name, toString(*held)));
    }
    return types_.object(object->object, object->writable, held, object->kind);
}

const Type* Checker::withDimensions(const Type* element, const std::vector<ast::Expression>& dimensions) {
    constexpr int openArrayLength = 64;
    for (std::size_t i = dimensions.size(); i-- > 0;) {
        const ast::Expression& length = dimensions[i];
        const bool open = length.kind == ast::Expression::Kind::Empty;
        if (open && !holdsResources(*element))
            failKernel(length.where, "this array needs a length");
        element = arrayOf(element, open ? openArrayLength : constantInteger(length, "an array's length"),
                          length.where);
    }
    return element;
}

const Type* Checker::arrayOf(const Type* element, std::int64_t length, const Location& where) {
    if (element->kind == Type::Kind::Object && !element->isResource())
        failKernel(where, fmt::format("arrays of '{}' are not supported", toString(*element)));
    requireComplete(*element, where);
    if (length < 1)
        failKernel(where, fmt::format("an array's length must be at least 1, not {}", length));
    const auto [weight, depth] = weightAndDepth(*element);
    if (static_cast<std::size_t>(length) > limits::fieldsPerElement / weight)
        failKernel(where, fmt::format("an array may hold at most {} numbers",
                                      formatCount(limits::fieldsPerElement)));
    if (depth >= limits::nesting)
        failKernel(where, fmt::format("types are nested more than {} levels deep", limits::nesting));
    return types_.array(element, static_cast<std::size_t>(length));
}

void Checker::requireComplete(const Type& type, const Location& where) {
    if (type.kind == Type::Kind::Void)
        failKernel(where, "'void' has no values");
    if (type.kind == Type::Kind::Struct && !details_.at(&type).complete)
        failKernel(where, fmt::format("'{}' is not fully defined yet", type.name));
}

/// True for `row_major` and false for `column_major`, also through a typedef.
std::optional<bool> Checker::statedOrder(const ast::TypeName& type) {
    if (type.has("row_major") || type.has("column_major"))
        return type.has("row_major");
    const Symbols found = lookUp(type.name, true);
    return found.empty() ? std::nullopt : found[0]->rowMajor;
}

} // namespace gpulab::hlsl
