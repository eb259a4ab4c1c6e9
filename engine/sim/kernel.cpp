#include "sim/kernel.h"

#include "sim/dispatch.h"
#include "sim/run/program.h"

#include <algorithm>

namespace gpulab::sim {
namespace {

/// The bytes from a value's first number to the end of its last.
std::size_t extentOf(const Layout& layout) {
    if (layout.kind == Layout::Kind::Scalar)
        return sizeOf(layout.scalar);
    if (layout.kind == Layout::Kind::Array)
        return layout.length == 0 ? std::size_t{1} << 40
                                  : (layout.length - 1) * layout.stride + extentOf(layout.children[0]);
    std::size_t end = 0;
    for (const Layout& member : layout.children)
        end = std::max(end, member.offset + extentOf(member));
    return end;
}

} // namespace

std::string describe(const MemoryObject& object, std::size_t offset, std::size_t size) {
    const bool block = object.space == Space::Buffer || object.space == Space::UniformBlock;
    std::string path = block ? object.instance : object.name;
    for (const Layout* part = &object.layout; part->kind != Layout::Kind::Scalar;) {
        if (part->kind == Layout::Kind::Struct) {
            const auto member = std::ranges::find_if(part->children, [&](const Layout& child) {
                return child.offset <= offset && offset + size <= child.offset + extentOf(child);
            });
            if (member == part->children.end())
                break;
            path += (path.empty() ? "" : ".") + member->name;
            offset -= member->offset;
            part = &*member;
            continue;
        }
        const Layout& element = part->children[0];
        // The columns of a row-major matrix are interleaved.
        const bool interleaved = element.kind == Layout::Kind::Array && element.stride > part->stride;
        const std::size_t index = (interleaved ? offset % element.stride : offset) / part->stride;
        offset -= index * part->stride;
        if (offset + size > extentOf(element) || (interleaved && size > part->stride))
            break;
        path += part->isVector() && index < 4 ? std::string{'.', "xyzw"[index]} : fmt::format("[{}]", index);
        part = &element;
    }
    return path.empty() ? object.name : path;
}

bool mayWait(const Kernel& kernel) {
    return kernel.program->waitsForGroups ||
           std::ranges::any_of(kernel.program->code, [](const Instruction& jump) {
               return jump.loop != noSite && jump.polls == Polls::Atomics;
           });
}

std::vector<Location> loopsOf(const Kernel& kernel) {
    std::vector<Location> loops;
    for (const Instruction& jump : kernel.program->code)
        if (jump.loop != noSite)
            loops.push_back(kernel.sites[jump.loop].where);
    return loops;
}

Uint3 Raster::tiles() const {
    const auto along = [&](int axis) {
        return (std::min(viewport[axis] + viewport[axis + 2], size[axis]) + tileSide - 1) / tileSide;
    };
    return {along(0), along(1), 1};
}

std::string targetName(std::size_t location) {
    return fmt::format("gpulab_target{}", location);
}

Uint3 coordinatesOf(std::uint64_t index, const Uint3& size) {
    return {static_cast<std::uint32_t>(index % size[0]),
            static_cast<std::uint32_t>(index / size[0] % size[1]),
            static_cast<std::uint32_t>(index / size[0] / size[1])};
}

} // namespace gpulab::sim
