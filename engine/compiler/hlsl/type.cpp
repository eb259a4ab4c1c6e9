#include "compiler/hlsl/type.h"

#include <array>

namespace gpulab::hlsl {
namespace {

const Type* intern(std::deque<Type>& types, Type wanted) {
    for (const Type& type : types)
        if (type.kind == wanted.kind && type.base == wanted.base && type.rows == wanted.rows &&
            type.columns == wanted.columns && type.element == wanted.element &&
            type.length == wanted.length && type.object == wanted.object &&
            type.writable == wanted.writable && type.textureKind == wanted.textureKind && type.name.empty())
            return &type;
    return &types.emplace_back(std::move(wanted));
}

std::string objectName(const Type& type) {
    constexpr std::array names{"Buffer",
                               "StructuredBuffer",
                               "ByteAddressBuffer",
                               "Texture",
                               "SamplerState",
                               "DispatchNodeInputRecord",
                               "GroupNodeInputRecords",
                               "ThreadNodeInputRecord",
                               "EmptyNodeInput",
                               "NodeOutput",
                               "NodeOutputArray",
                               "ThreadNodeOutputRecords",
                               "GroupNodeOutputRecords"};
    const std::string name = std::string(names.at(static_cast<std::size_t>(type.object))) +
                             (type.object == Object::Texture ? suffixOf(type.textureKind) : "");
    const char* prefix = type.writable ? "RW" : "";
    if (type.element)
        return fmt::format("{}{}<{}>", prefix, name, toString(*type.element));
    const bool isOutput = type.object == Object::NodeOutput || type.object == Object::NodeOutputArray;
    return fmt::format("{}{}", isOutput ? "Empty" : prefix, name);
}

} // namespace

const Type* TypeTable::none() {
    return intern(types_, {});
}

const Type* TypeTable::vector(Base base, int components) {
    const Type::Kind kind = components == 1 ? Type::Kind::Scalar : Type::Kind::Vector;
    return intern(types_, {.kind = kind, .base = base, .columns = components});
}

const Type* TypeTable::matrix(Base base, int rows, int columns) {
    return intern(types_, {.kind = Type::Kind::Matrix, .base = base, .rows = rows, .columns = columns});
}

const Type* TypeTable::withBase(const Type& like, Base base) {
    return like.kind == Type::Kind::Matrix ? matrix(base, like.rows, like.columns)
                                           : vector(base, like.columns);
}

const Type* TypeTable::array(const Type* element, std::size_t length) {
    return intern(types_, {.kind = Type::Kind::Array, .element = element, .length = length});
}

const Type* TypeTable::object(Object object, bool writable, const Type* element, TextureKind kind) {
    return intern(types_, {.kind = Type::Kind::Object,
                           .element = element,
                           .object = object,
                           .writable = writable,
                           .textureKind = kind});
}

Type* TypeTable::declare(Type::Kind kind, std::string name) {
    return &types_.emplace_back(Type{.kind = kind, .name = name.empty() ? "unnamed" : std::move(name)});
}

bool isFloating(Base base) {
    return base >= Base::Half;
}

bool isIntegral(Base base) {
    return base != Base::Bool && !isFloating(base);
}

bool isInteger64(Base base) {
    return base == Base::Int64 || base == Base::Uint64;
}

Base widened(Base base) {
    return base == Base::Half     ? Base::Float
           : base == Base::Int16  ? Base::Int
           : base == Base::Uint16 ? Base::Uint
                                  : base;
}

Base promoted(Base base) {
    return base == Base::Bool ? Base::Int : base;
}

bool holdsResources(const Type& type) {
    return type.isResource() || (type.kind == Type::Kind::Array && holdsResources(*type.element)) ||
           std::ranges::any_of(type.members,
                               [](const Member& member) { return holdsResources(*member.type); });
}

bool holds16Bits(const Type& type) {
    return widened(type.base) != type.base ||
           (type.kind == Type::Kind::Array && holds16Bits(*type.element)) ||
           std::ranges::any_of(type.members, [](const Member& member) { return holds16Bits(*member.type); });
}

Base commonBase(Base a, Base b) {
    return std::max(a, b);
}

std::string toString(const Type& type) {
    if (!type.name.empty())
        return type.name;
    constexpr std::array bases{"bool",    "int16_t",  "uint16_t", "int",   "uint",
                               "int64_t", "uint64_t", "half",     "float", "double"};
    const char* base = bases.at(static_cast<std::size_t>(type.base));
    switch (type.kind) {
    case Type::Kind::Scalar: return base;
    case Type::Kind::Vector: return fmt::format("{}{}", base, type.columns);
    case Type::Kind::Matrix: return fmt::format("{}{}x{}", base, type.rows, type.columns);
    case Type::Kind::Array: {
        std::string lengths;
        const Type* inner = &type;
        for (; inner->kind == Type::Kind::Array; inner = inner->element)
            lengths += fmt::format("[{}]", inner->length);
        return toString(*inner) + lengths;
    }
    case Type::Kind::Object: return objectName(type);
    default: return "void";
    }
}

} // namespace gpulab::hlsl
