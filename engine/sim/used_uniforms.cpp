#include "sim/kernel.h"
#include "sim/run/program.h"

#include <fmt/format.h>

namespace gpulab::sim {
namespace {

/// The bytes of one uniform that loads can reach.
using ByteRanges = std::vector<std::pair<std::size_t, std::size_t>>;

ByteRanges rangesRead(const Program& program, ObjectId object) {
    ByteRanges ranges;
    for (const auto* part : {&program.prologue, &program.code})
        for (const Instruction& load : *part)
            if (load.op == Op::Load && program.addresses[load.detail].object == object)
                ranges.emplace_back(program.addresses[load.detail].offset,
                                    program.addresses[load.detail].furthest());
    return ranges;
}

void listParts(const std::string& path, const Layout& layout, std::size_t offset, const ByteRanges& ranges,
               const std::string& initial, std::vector<UsedUniform>& found) {
    std::size_t used = 0;
    for (const auto& [first, end] : ranges)
        if (first < offset + layout.size && end > offset)
            used = std::max(used, std::min(end - offset, layout.size));
    if (used == 0)
        return;
    const bool isList = layout.typeName.ends_with(']');
    const std::size_t elements = isList ? (used + layout.stride - 1) / layout.stride : 1;
    if (layout.kind == Layout::Kind::Struct) {
        for (const Layout& member : layout.children)
            listParts(path + "." + member.name, member, offset + member.offset, ranges, initial, found);
    } else if (isList && (layout.children[0].kind == Layout::Kind::Struct ||
                          layout.children[0].typeName.ends_with(']'))) {
        for (std::size_t i = 0; i < elements; ++i)
            listParts(fmt::format("{}[{}]", path, i), layout.children[0], offset + i * layout.stride, ranges,
                      initial, found);
    } else {
        found.push_back({path, &layout, elements,
                         initial.substr(offset, isList ? elements * layout.stride : layout.size)});
    }
}

} // namespace

std::vector<UsedUniform> usedUniforms(const Kernel& kernel) {
    std::vector<UsedUniform> found;
    for (const auto& [id, initial] : kernel.program->uniformInitialisers)
        listParts(kernel.objects[id].name, kernel.objects[id].layout, 0, rangesRead(*kernel.program, id),
                  initial, found);
    return found;
}

} // namespace gpulab::sim
