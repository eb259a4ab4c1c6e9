#include "compiler/reflection.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

template <class Entry>
void merge(std::vector<Entry>& all, const std::vector<Entry>& more) {
    for (const Entry& entry : more) {
        if (Entry* known = findNamed(all, entry.name))
            known->access.add(entry.access);
        else
            all.push_back(entry);
    }
}

} // namespace

std::optional<TextureKind> kindOfOpenClImage(const std::string& typeName) {
    if (!typeName.starts_with("image"))
        return std::nullopt;
    return kindWithSuffix(
        replaceAll(replaceAll(replaceAll(typeName.substr(5), "_t", ""), "_array", "Array"), "d", "D"));
}

std::string whyUnsupported(const KernelArgument& argument) {
    return fmt::format(
        "gpulab cannot give '{}' a value of type {}; use a built-in scalar or vector type, and declare "
        "samplers inside the file",
        argument.name, argument.typeName);
}

const EntryPoint& findEntry(const std::vector<EntryPoint>& entries, const std::string& name,
                            const std::string& file, const Location& namedAt) {
    const Names names = namesOf(entries);
    if (names.empty())
        failKernel({file}, "the file has no kernel function");
    if (name.empty() && names.size() > 1)
        failInput(namedAt,
                  "the file has several kernels, so the pass needs an \"entry\": " + join(names, ", "));
    const EntryPoint* entry = name.empty() ? entries.data() : findNamed(entries, name);
    // Overloads differ only there.
    if (const auto bySymbol = std::ranges::find(entries, name, &EntryPoint::symbol);
        !entry && bySymbol != entries.end())
        entry = &*bySymbol;
    if (!entry)
        failInput(namedAt, fmt::format("there is no kernel '{}'{}", name, suggestion(name, names)));
    return *entry;
}

void Reflection::add(const Reflection& other) {
    subgroups |= other.subgroups;
    isPacked |= other.isPacked;
    merge(blocks, other.blocks);
    merge(images, other.images);
    // Each node lists only those members of a cbuffer that it reads.
    for (const BlockInfo& block : other.blocks)
        for (const Layout& member : block.layout.children)
            if (Layout& known = findNamed(blocks, block.name)->layout;
                !findNamed(known.children, member.name))
                known.children.push_back(member);
}

Names BlockInfo::bindingNames() const {
    Names names;
    if (!instance.empty())
        names.push_back(instance);
    names.push_back(name);
    if (name.ends_with(']'))
        return names;
    if (const Layout& last = layout.children.back();
        layout.children.size() == 1 || (last.kind == Layout::Kind::Array && last.length == 0))
        names.push_back(last.name);
    return names;
}

Shape BlockInfo::shape() const {
    const Layout& last = layout.children.back();
    const bool isList = last.typeName.ends_with(']');
    if (!isList || (last.length > 0 && layout.children.size() > 1)) {
        Layout element = layout.children.size() == 1 ? last : layout;
        element.name.clear();
        return arrayShape(element, 1);
    }
    Shape shape = arrayShape(last.children[0], last.length);
    shape.element.size = last.stride;
    if (layout.children.size() > 1) {
        shape.header = layout;
        shape.header->children.pop_back();
        shape.header->size = last.offset;
        shape.arrayName = last.name;
    }
    return shape;
}

} // namespace gpulab
