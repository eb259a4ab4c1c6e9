#include "device/virtual/host_memory.h"

#include "base/half.h"

#include <algorithm>

namespace gpulab {

HostMemory::HostMemory(const ResourceDesc& desc) : Memory(desc) {
    bytes_.reserve(size());
}

std::span<char> HostMemory::bytes() const {
    bytes_.resize(size());
    return bytes_;
}

// The host holds half floats as floats.
void HostMemory::roundHalves() const {
    for (std::size_t at = 0; desc().format && desc().format->holdsHalves() && at < bytes_.size(); at += 4)
        storeAs(&bytes_[at], fromHalf(toHalf(loadAs<float>(&bytes_[at]))));
}

void HostMemory::upload(std::string_view given, std::size_t offset) {
    std::ranges::copy(given, bytes().data() + offset);
    roundHalves();
}

void HostMemory::download(char* into, std::size_t offset, std::size_t size) const {
    std::ranges::copy(bytes().subspan(offset, size), into);
}

void HostMemory::adopt(std::string&& given) {
    bytes_ = std::move(given);
    roundHalves();
}

void HostMemory::clear(const std::string& element) {
    if (element.find_first_not_of('\0') == std::string::npos)
        return zero(0, size());
    const std::size_t header = desc().shape.headerBytes();
    bytes_.assign(header, '\0').append(element);
    roundHalves();
    // It doubles, and never outgrows its room.
    while (bytes_.size() < size())
        bytes_.append(bytes_, header, size() - bytes_.size());
}

void HostMemory::zero(std::size_t offset, std::size_t size) {
    std::ranges::fill(bytes().subspan(offset, size), '\0');
}

void HostMemory::copyFrom(const Memory& other) {
    const char* const source = static_cast<const HostMemory&>(other).bytes().data();
    char* const target = bytes().data();
    const Shape &from = other.desc().shape, &to = desc().shape;
    if (!desc().format) {
        std::copy_n(source, std::min(size(), other.size()), target);
        return;
    }
    const auto rowAt = [](const Shape& shape, std::size_t layer, std::size_t y) {
        return (layer * shape.height + y) * shape.width * shape.element.size;
    };
    for (int layer = 0; layer < std::min(from.layers, to.layers); ++layer)
        for (int y = 0; y < std::min(from.height, to.height); ++y)
            std::copy_n(source + rowAt(from, layer, y), std::min(from.width, to.width) * to.element.size,
                        target + rowAt(to, layer, y));
}

} // namespace gpulab
