#pragma once

#include "base/data.h"
#include "base/texture_format.h"
#include "gl/memory.h"

namespace gpulab {

/// What is needed to allocate a resource.
struct Form {
    Shape shape;
    const TextureFormat* format = nullptr; ///< Null for a buffer.
    bool layered = false;

    std::size_t deviceBytes() const { return format ? shape.count * format->deviceBytes : shape.bytes(); }
    std::string typeName() const { return format ? std::string(format->name) : shape.element.typeName; }
    /// Such as `512x512 rgba8` or `1,000 x uint`.
    std::string describe() const;
    bool operator==(const Form&) const = default;
};

/// The contents of a resource on the device.
class Storage {
public:
    explicit Storage(const Form& form);

    const Form& form() const { return form_; }
    gl::Memory& gl() { return gl_; }

    void upload(const Data& data);
    Data download();
    /// A buffer's number at `index`, counted through its header and elements. Nothing past the end.
    std::optional<double> numberAt(std::size_t index);
    /// Repeats the bytes of one element.
    void clear(const std::string& element);
    void copyFrom(Storage& other);

private:
    Form form_;
    gl::Memory gl_;
};

} // namespace gpulab
