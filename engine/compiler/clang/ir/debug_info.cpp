#include "compiler/clang/ir/debug_info.h"

#include <algorithm>

namespace gpulab::ir {
namespace {

Scalar scalarOf(bool isFloat, bool isSigned, std::size_t bytes) {
    if (isFloat && bytes >= 4)
        return bytes == 4 ? Scalar::F32 : Scalar::F64;
    switch (bytes) {
    case 1: return isSigned ? Scalar::I8 : Scalar::U8;
    case 2: return isSigned ? Scalar::I16 : Scalar::U16;
    case 4: return isSigned ? Scalar::I32 : Scalar::U32;
    default: return isSigned ? Scalar::I64 : Scalar::U64;
    }
}

std::size_t bytesOf(const Node& node, std::string_view field) {
    return static_cast<std::size_t>(node.number(field)) / 8;
}

const Node& variableOf(const Module& module, const Global& global) {
    return module.node(module.node(global.debug).link("var"));
}

std::optional<Layout> arrayOf(const Module& module, const Node& node) {
    std::optional<Layout> layout = layoutOf(module, node.link("baseType"));
    const std::vector<NodeId> ranges = module.node(node.link("elements")).items();
    for (auto range = ranges.rbegin(); layout && range != ranges.rend(); ++range) {
        const auto length = static_cast<int>(std::max<std::int64_t>(module.node(*range).number("count"), 0));
        const bool isVector = node.text("flags").find("Vector") != std::string_view::npos && length <= 4;
        layout = isVector ? vectorLayout(layout->scalar, length) : arrayLayout(*layout, length, layout->size);
    }
    if (layout)
        layout->size = bytesOf(node, "size");
    return layout;
}

/// CUDA's vectors and halves are structs.
Layout simplified(Layout layout) {
    const std::string& name = layout.typeName;
    if (name == "__half")
        return vectorLayout(Scalar::F16, 1);
    if (!name.empty() &&
        isOneOf(name.substr(name[0] == 'u', name.size() - 1 - (name[0] == 'u')),
                {"char", "short", "int", "long", "longlong", "float", "double", "__half"}) &&
        name.back() - '0' == std::ssize(layout.children))
        return vectorLayout(layout.children[0].scalar, name.back() - '0');
    return layout;
}

Layout layoutOfType(const Type& type) {
    if (type.isSequence())
        return arrayLayout(layoutOfType(type.part(0)), type.length, type.part(0).size);
    if (type.kind != Type::Kind::Struct)
        return vectorLayout(
            scalarOf(type.kind == Type::Kind::Float, type.kind == Type::Kind::Integer, type.size), 1);
    return {.typeName = "struct", .scalar = Scalar::U8, .size = type.size};
}

} // namespace

Location locationOf(const Module& module, NodeId id) {
    const Node& node = module.node(id);
    const Node* scope = &node;
    while (scope->link("file") == noNode && scope->link("scope") != noNode)
        scope = &module.node(scope->link("scope"));
    return {std::string(module.node(scope->link("file")).text("filename")),
            static_cast<int>(node.number("line"))};
}

std::string nameOf(const Module& module, const Function& function) {
    const std::string_view name = module.node(function.debug).text("name");
    return name.empty() ? function.symbol : std::string(name);
}

std::string nameOf(const Module& module, const Global& global) {
    const std::string_view name = variableOf(module, global).text("name");
    return name.empty() ? global.symbol : std::string(name);
}

BareType bareType(const Module& module, NodeId type) {
    BareType bare;
    for (;;) {
        const Node& node = module.node(bare.id = type);
        const std::string_view tag = node.text("tag");
        bare.name = bare.name.empty() ? node.text("name") : bare.name;
        bare.isConst |= tag == "DW_TAG_const_type";
        bare.isPointer = tag == "DW_TAG_pointer_type" || tag.ends_with("reference_type");
        bare.target = node.link("baseType");
        if (bare.isPointer ||
            (node.kind != "DIDerivedType" && (tag != "DW_TAG_enumeration_type" || bare.target == noNode)))
            return bare;
        type = bare.target;
    }
}

std::vector<Member> membersOf(const Module& module, NodeId type) {
    const Node& whole = module.node(bareType(module, type).id);
    std::vector<Member> members;
    std::size_t largest = 0;
    for (const NodeId id : module.node(whole.link("elements")).items()) {
        const Node& node = module.node(id);
        const std::string_view tag = node.text("tag"), flags = node.text("flags");
        if ((tag != "DW_TAG_member" && tag != "DW_TAG_inheritance") ||
            flags.find("Static") != std::string_view::npos ||
            flags.find("BitField") != std::string_view::npos)
            continue;
        if (whole.text("tag") == "DW_TAG_union_type") {
            if (bytesOf(node, "size") <= largest)
                continue;
            largest = bytesOf(node, "size");
            members.clear();
        }
        const Member own{std::string(node.text("name")), node.link("baseType"), bytesOf(node, "offset")};
        if (!own.name.empty())
            members.push_back(own);
        else
            for (const Member& inner : membersOf(module, own.type))
                members.push_back({inner.name, inner.type, own.offset + inner.offset});
    }
    return members;
}

std::optional<Layout> layoutOf(const Module& module, NodeId type) {
    const BareType bare = bareType(module, type);
    const Node& node = module.node(bare.id);
    const std::string_view tag = node.text("tag"), encoding = node.text("encoding");
    if (bare.isPointer)
        return Layout{.typeName = "pointer", .scalar = Scalar::U64, .size = 8};
    if (tag == "DW_TAG_array_type")
        return arrayOf(module, node);
    if (bytesOf(node, "size") == 0)
        return std::nullopt;
    if (node.kind == "DIBasicType" || tag == "DW_TAG_enumeration_type")
        return vectorLayout(scalarOf(encoding == "DW_ATE_float", encoding.starts_with("DW_ATE_signed"),
                                     bytesOf(node, "size")),
                            1);
    Layout layout{.kind = Layout::Kind::Struct,
                  .typeName = node.text("name").empty() ? bare.name : std::string(node.text("name")),
                  .size = bytesOf(node, "size")};
    for (const Member& member : membersOf(module, bare.id))
        if (std::optional<Layout> inner = layoutOf(module, member.type); inner && inner->size > 0) {
            inner->name = member.name;
            inner->offset = member.offset;
            layout.children.push_back(*inner);
        }
    return simplified(std::move(layout));
}

Layout layoutOf(const Module& module, const Global& global) {
    const std::optional<Layout> declared = layoutOf(module, variableOf(module, global).link("type"));
    return declared && declared->size == global.type->size ? *declared : layoutOfType(*global.type);
}

} // namespace gpulab::ir
