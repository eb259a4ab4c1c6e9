#pragma once

#include "base/data.h"
#include "base/texture_format.h"

#include <array>

namespace gpulab {

/// What is needed to allocate a buffer or a texture.
struct ResourceDesc {
    Shape shape;                           ///< With a texture's extent and layers.
    const TextureFormat* format = nullptr; ///< Null for a buffer.
    int levels = 1; ///< On the host they follow each other. Only samplers get more than one.

    bool layered() const { return shape.kind != TextureKind::Flat && shape.kind != TextureKind::Line; }
    Shape level(int number) const {
        return number == 0 ? shape : resized(shape, sidesAtLevel(shape.sides(), shape.kind, number));
    }
    std::size_t offsetOfLevel(int number) const {
        return number == 0 ? 0 : offsetOfLevel(number - 1) + level(number - 1).bytes();
    }
    std::size_t deviceBytes() const { return format ? shape.count * format->deviceBytes : shape.bytes(); }
    std::string typeName() const { return format ? std::string(format->name) : shape.element.typeName; }
    /// Such as `512x512 rgba8` or `1,000 x uint`.
    std::string describe() const;
    bool operator==(const ResourceDesc&) const = default;
};

/// A buffer of 32-bit words.
ResourceDesc wordBuffer(std::size_t bytes);

/// A buffer or a texture on one device. Its contents start undefined. On the host they are laid out as in
/// `Data`.
class Memory {
public:
    explicit Memory(ResourceDesc desc) : desc_(std::move(desc)) {}
    Memory(const Memory&) = delete;
    virtual ~Memory() = default;

    const ResourceDesc& desc() const { return desc_; }
    std::size_t size() const { return desc_.offsetOfLevel(desc_.levels); }

    // A texture goes only as a whole.
    virtual void upload(std::string_view bytes, std::size_t offset = 0) = 0;
    virtual void download(char* bytes, std::size_t offset, std::size_t size) const = 0;
    std::string download() const;
    /// Uploads all of it. A device may keep the string itself.
    virtual void adopt(std::string&& bytes) { upload(bytes); }

    /// Repeats the bytes of one element, after a header of zeros.
    virtual void clear(const std::string& element);
    /// Whole words of a buffer.
    virtual void zero(std::size_t offset, std::size_t size) { upload(std::string(size, '\0'), offset); }
    /// Both are on one device, and of one format; the smaller size counts.
    virtual void copyFrom(const Memory& other) = 0;
    /// `other` is a texture of that level's size and format. Only a flat one can be turned.
    virtual void copyToLevel(int level, const Memory& other, bool upsideDown);
    /// Each texel becomes a linear sample of `other` at its centre: at half the size, the mean of its block.
    virtual void resampleFrom(const Memory& other);
    /// Once the device has finished: the offset of a byte just outside that a kernel wrote, if the device can
    /// tell.
    virtual std::optional<std::ptrdiff_t> takeStrayWrite() { return std::nullopt; }

private:
    ResourceDesc desc_;
};

} // namespace gpulab
