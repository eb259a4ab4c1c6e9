#include "compiler/hlsl/check/checker.h"
#include "compiler/hlsl/check/constants.h"
#include "compiler/hlsl/packing.h"

namespace gpulab::hlsl {
namespace {

using Kind = Expression::Kind;
using Written = ast::Expression::Kind;

/// Empty unless all the letters are of `xyzw`, or all of `rgba`.
std::vector<int> vectorIndices(std::string_view letters) {
    for (const std::string_view set : {"xyzw", "rgba"}) {
        if (letters.find_first_not_of(set) != std::string_view::npos)
            continue;
        std::vector<int> indices;
        for (const char letter : letters)
            indices.push_back(static_cast<int>(set.find(letter)));
        return indices;
    }
    return {};
}

/// `_m00_m11` counts from 0 and `_11_22` from 1. Empty if it is neither, or is outside the matrix.
std::vector<int> matrixIndices(std::string_view letters, const Type& matrix) {
    const std::string_view prefix = letters.starts_with("_m") ? "_m" : "_";
    const char first = prefix.size() == 2 ? '0' : '1';
    std::vector<int> indices;
    for (; !letters.empty(); letters.remove_prefix(prefix.size() + 2)) {
        if (!letters.starts_with(prefix) || letters.size() < prefix.size() + 2)
            return {};
        const int row = letters[prefix.size()] - first;
        const int column = letters[prefix.size() + 1] - first;
        if (row < 0 || row >= matrix.rows || column < 0 || column >= matrix.columns)
            return {};
        indices.push_back(row * matrix.columns + column);
    }
    return indices;
}

} // namespace

Expression Checker::expression(const ast::Expression& written) {
    const Location& where = written.where;
    const auto deeper = descend(where);
    const auto operand = [&](std::size_t i) { return expression(written.operands[i]); };
    switch (written.kind) {
    case Written::Name:
    case Written::Type: return named(written.type.name);
    case Written::Member: return member(operand(0), written.type.name, where);
    case Written::Call: return call(written);
    case Written::Cast: return cast(operand(0), resolve(written.type), where);
    case Written::SizeOf: return sizeOf(written);
    case Written::Unary: return unary(written.text, operand(0), where);
    case Written::Conditional: return conditional(written);
    case Written::Index:
    case Written::Binary:
    case Written::Assign:
    case Written::Comma: break;
    default: return literal(written);
    }
    if (const ast::Expression& level = written.operands[0];
        written.kind == Written::Index && level.kind == Written::Index &&
        level.operands[0].kind == Written::Member && level.operands[0].type.name.last() == "mips")
        if (Expression texture = expression(level.operands[0].operands[0]); texture.type->isResource()) {
            const int axes = axesOf(texture.type->textureKind) + isArray(texture.type->textureKind);
            Expressions parts{convert(operand(1), types_.vector(Base::Int, axes)),
                              convert(expression(level.operands[1]), types_.vector(Base::Int))};
            return callObject(std::move(texture), "Load", nullptr,
                              {construct(types_.vector(Base::Int, axes + 1), std::move(parts), where)},
                              where);
        }
    Expression left = operand(0);
    Expression right = operand(1);
    if (written.kind == Written::Index)
        return index(std::move(left), std::move(right), where);
    if (written.kind == Written::Binary)
        return binary(written.text, std::move(left), std::move(right), where);
    if (written.kind == Written::Assign)
        return assign(written.text, std::move(left), std::move(right), where);
    const Type* type = right.type;
    return makeExpression(Kind::Comma, type, where, {}, std::move(left), std::move(right));
}

Expression Checker::literal(const ast::Expression& written) {
    const Location& where = written.where;
    const std::string& suffix = written.text;
    const auto value = static_cast<std::int64_t>(written.integer);
    switch (written.kind) {
    case Written::Bool: return integerConstant(types_.vector(Base::Bool), value, where);
    case Written::Character: return integerConstant(types_.vector(Base::Int), value, where);
    case Written::Integer:
        if (suffix.empty() && value >= 0)
            return integerLiteral(value, where, types_);
        if (suffix == "u" && written.integer <= UINT32_MAX)
            return integerConstant(types_.vector(Base::Uint), value, where);
        return integerConstant(types_.vector(suffix == "l" && value >= 0 ? Base::Int64 : Base::Uint64), value,
                               where);
    case Written::Real: {
        if (suffix == "h" && has16Bits_)
            return {.type = types_.vector(Base::Half),
                    .where = where,
                    .value = {rounded(written.real, Base::Half)}};
        const bool single = suffix == "f" || suffix == "h";
        return {.type = types_.vector(suffix == "l" ? Base::Double : Base::Float),
                .where = where,
                .value = {{0, single ? static_cast<float>(written.real) : written.real}},
                .literal = suffix.empty()};
    }
    case Written::String: {
        const auto length = static_cast<std::int64_t>(written.text.size() + 1);
        Expression text{.type = arrayOf(types_.vector(Base::Uint), length, where), .where = where};
        for (const char c : written.text)
            text.value.push_back({static_cast<unsigned char>(c)});
        text.value.emplace_back();
        return text;
    }
    default: failKernel(where, "expected a value");
    }
}

Expression Checker::self(const Location& where, std::string_view name) {
    if (!context_.function || !context_.function->self)
        failKernel(where, fmt::format("'{}' needs an object, and there is none here", name));
    return reference(*context_.function->self, where);
}

Expression Checker::named(const ast::Name& name) {
    if (name.isPlain() && name.last() == "this")
        return self(name.where, "this");
    if (const Symbols found = lookUp(name); !found.empty())
        return symbolValue(*found[0], name);
    if (const auto value = builtInConstant(name.last()))
        return integerConstant(types_.vector(Base::Uint), *value, name.where);
    if (namesType(name))
        failKernel(name.where, fmt::format("'{}' is a type, not a value", toString(*resolve({name}))));
    failUnknown(name, "name");
}

Expression Checker::symbolValue(const Symbol& symbol, const ast::Name& name) {
    const Location& where = name.where;
    switch (symbol.kind) {
    case Symbol::Kind::Variable: {
        Expression value = reference(*symbol.variable, where);
        if (const auto* numbers = constantValue(value); numbers && value.type->isNumeric())
            return {.type = value.type, .where = where, .name = name.last(), .value = *numbers};
        if (symbol.home && symbol.home != context_.function)
            failKernel(where, fmt::format("'{}' belongs to another function", name.last()));
        return value;
    }
    case Symbol::Kind::Constant: return integerConstant(symbol.type, symbol.value, where);
    case Symbol::Kind::Field: {
        Expression object = symbol.variable ? reference(*symbol.variable, where) : self(where, name.last());
        if (!derivesFrom(object.type, symbol.type))
            failKernel(where,
                       fmt::format("'{}' needs an object of type '{}'", name.last(), symbol.type->name));
        return field(std::move(object), symbol, where);
    }
    case Symbol::Kind::Functions:
        failKernel(where, fmt::format("'{}' is a function; call it with ()", toString(name)));
    default:
        failKernel(where, fmt::format("'{}' is a {}, not a value", toString(name),
                                      symbol.kind == Symbol::Kind::Namespace ? "namespace" : "type"));
    }
}

Expression Checker::member(Expression object, const ast::Name& name, const Location& where) {
    const Type& type = *object.type;
    const std::string& word = name.last();
    if (type.isNumeric())
        return swizzle(std::move(object), word, where);
    if (type.kind == Type::Kind::Object && isOneOf(word, {"mips", "sample"}))
        failKernel(where, fmt::format("'.{0}' takes two indices, as in .{0}[level][texel]", word));
    if (type.kind != Type::Kind::Struct) {
        const bool needsGet = type.kind == Type::Kind::Object && type.object > Object::Sampler &&
                              type.element && findNamed(type.element->members, word);
        failKernel(where, fmt::format("'{}' has no member '{}'{}", toString(type), word,
                                      needsGet ? "; reach a record with Get()" : ""));
    }
    const Scope& scope = name.parts.size() > 1 ? *qualifier(name) : *details_.at(&type).scope;
    const Symbols found = scope.findInside(word);
    if (found.empty() || (found[0]->kind == Symbol::Kind::Field && !derivesFrom(&type, found[0]->type)))
        failKernel(where,
                   fmt::format("'{}' has no member '{}'{}", type.name, word, hint(word, scope.ownNames())));
    if (found[0]->kind != Symbol::Kind::Field)
        return symbolValue(*found[0], name);
    return fold(field(std::move(object), *found[0], where));
}

Expression Checker::swizzle(Expression value, const std::string& letters, const Location& where) {
    const Type& type = *value.type;
    std::vector<int> indices =
        type.kind == Type::Kind::Matrix ? matrixIndices(letters, type) : vectorIndices(letters);
    if (indices.empty() || indices.size() > 4 || std::ranges::max(indices) >= type.components())
        failKernel(where, fmt::format("'{}' has no member '{}'", toString(type), letters));
    const Type* result = types_.vector(type.base, static_cast<int>(indices.size()));
    if (result == &type && type.kind == Type::Kind::Scalar)
        return value;
    if (value.literal)
        value = convert(std::move(value), &type);
    Expression swizzled = makeExpression(Kind::Swizzle, result, where, {}, std::move(value));
    swizzled.indices = std::move(indices);
    return fold(std::move(swizzled));
}

Expression Checker::index(Expression object, Expression position, const Location& where) {
    const Type& type = *object.type;
    if (type.kind == Type::Kind::Object)
        return callObject(std::move(object), "[]", nullptr, {std::move(position)}, where);
    if (type.kind == Type::Kind::Struct)
        return callOperator("[]", {std::move(object), std::move(position)}, where);
    if (type.kind == Type::Kind::Void)
        failKernel(where, "'void' cannot be indexed");
    if (!position.type->isNumeric() || position.type->components() != 1)
        failKernel(position.where,
                   fmt::format("an index must be a scalar, not '{}'", toString(*position.type)));
    const Base base = position.type->base == Base::Int ? Base::Int : Base::Uint;
    position = convert(std::move(position), types_.vector(base));
    const bool isMatrix = type.kind == Type::Kind::Matrix;
    const bool isArray = type.kind == Type::Kind::Array;
    const auto length = isArray    ? static_cast<std::int64_t>(type.length)
                        : isMatrix ? type.rows
                                   : type.columns;
    if (position.kind == Kind::Constant) {
        const std::int64_t at = position.value[0].integer;
        if (at < 0 || at >= length)
            failKernel(position.where, fmt::format("index {} is outside '{}'", at, toString(type)));
    }
    if (type.kind == Type::Kind::Scalar) { // It may be a `float1`.
        if (position.kind != Kind::Constant && position.kind != Kind::Variable)
            failKernel(where, fmt::format("'{}' cannot be indexed", toString(type)));
        return object;
    }
    const Type* result = isArray ? type.element : types_.vector(type.base, isMatrix ? type.columns : 1);
    return fold(makeExpression(Kind::Index, result, where, {}, std::move(object), std::move(position)));
}

Expression Checker::sizeOf(const ast::Expression& written) {
    const ast::Expression& operand = written.operands[0];
    const bool isType =
        operand.kind == Written::Type || (operand.kind == Written::Name && namesType(operand.type.name));
    const Type* type = isType ? resolve(operand.type) : expression(operand).type;
    requireComplete(*type, written.where);
    if (type->kind == Type::Kind::Object)
        failKernel(written.where, fmt::format("'{}' has no size", toString(*type)));
    const std::size_t bytes = layoutOf(*type, Packing::Tight, written.where).size;
    return integerConstant(types_.vector(Base::Uint), static_cast<std::int64_t>(bytes), written.where);
}

} // namespace gpulab::hlsl
