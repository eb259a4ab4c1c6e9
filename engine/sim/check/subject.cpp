#include "sim/check/subject.h"

namespace gpulab::sim {
namespace {

std::size_t endOfName(std::string_view text, std::size_t at) {
    while (at < text.size() && isIdentifierChar(text[at]))
        ++at;
    return at;
}

/// `describe` knows a vector by its GLSL name, and a record's types have HLSL's.
Layout withGlslVectors(Layout layout) {
    if (layout.kind == Layout::Kind::Array && layout.children[0].kind == Layout::Kind::Scalar &&
        !layout.typeName.empty() && isDigit(layout.typeName.back()))
        layout.typeName = "vec";
    for (Layout& child : layout.children)
        child = withGlslVectors(std::move(child));
    return layout;
}

} // namespace

void RecordMemory::markWritten(std::size_t offset, std::size_t size) {
    const std::size_t end = (offset + size + 3) / 4;
    if (written.size() < end)
        written.resize(end);
    for (std::size_t word = offset / 4; word < end; ++word)
        written[word] = true;
}

ThreadId Subject::threadId(std::uint64_t groupIndex, std::uint32_t lane) const {
    return threadIdOf(groupIndex, lane, dispatch.groups, kernel.groupSize, kernel.fragment);
}

std::string Subject::renamed(std::string_view path) const {
    std::string result;
    for (std::size_t at = 0; at < path.size();) {
        std::size_t end = std::max(endOfName(path, at), at + 1);
        if (path.substr(end).starts_with('.')) {
            const std::size_t pairEnd = endOfName(path, end + 1);
            if (names.contains(std::string(path.substr(at, pairEnd - at))))
                end = pairEnd;
        }
        const std::string piece(path.substr(at, end - at));
        const auto own = names.find(piece);
        result += own == names.end() ? piece : own->second;
        at = end;
    }
    return result;
}

std::string Subject::element(ObjectId object, const char* memory, std::size_t offset,
                             std::size_t size) const {
    const MemoryObject& whole = kernel.objects[object];
    if (whole.space == Space::Image || whole.space == Space::Sampler) {
        const Image& image = dispatch.images.at(whole.name);
        int level = 0;
        while (level + 1 < image.levels && image.level(level + 1).firstTexel <= offset / image.texelBytes())
            ++level;
        const Uint3 texel = coordinatesOf(offset / image.texelBytes() - image.level(level).firstTexel,
                                          std::bit_cast<Uint3>(image.level(level).sides));
        return fmt::format("{}[{}, {}{}]{}", renamed(whole.name), texel[0], texel[1],
                           image.layers > 1 ? fmt::format(", {}", texel[2]) : "",
                           level > 0 ? fmt::format(" of level {}", level) : "");
    }
    if (const auto* queue = records && memory == records->start ? queueAt(offset) : nullptr) {
        const std::size_t within = offset - queue->offset;
        const MemoryObject record{.space = Space::Shared,
                                  .name = fmt::format("{}[{}]", queue->name, within / queue->record.size),
                                  .layout = withGlslVectors(queue->record)};
        return describe(record, within % queue->record.size, size);
    }
    return renamed(describe(whole, offset, size));
}

const RecordMemory::Queue* Subject::queueAt(std::size_t offset) const {
    if (records)
        for (const RecordMemory::Queue& queue : records->queues)
            if (offset >= queue.offset && offset - queue.offset < queue.count * queue.record.size)
                return &queue;
    return nullptr;
}

bool Subject::bookkeeping(SiteId site) const {
    if (kernel.sites[site].where.line == 0)
        return true;
    for (; site != noSite && kernel.sites[site].generated; site = kernel.sites[site].caller) {
        const std::string& function = kernel.sites[site].function;
        if (function.starts_with("gpulab_") && !function.starts_with("gpulab_node"))
            return true;
    }
    return false;
}

std::string variableOf(std::string_view element) {
    return std::string(element.substr(0, element.find('[')));
}

} // namespace gpulab::sim
