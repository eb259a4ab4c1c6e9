#pragma once

#include "base/data.h"
#include "base/diagnostic.h"
#include "base/texture_format.h"
#include "device/gl/memory.h"

#include <array>
#include <functional>
#include <memory>

namespace gpulab {

class Devices;
namespace cl {
class Memory;
}

/// What is needed to allocate a resource.
struct ResourceDesc {
    Shape shape;
    const TextureFormat* format = nullptr; ///< Null for a buffer.
    bool layered = false;

    std::size_t deviceBytes() const { return format ? shape.count * format->deviceBytes : shape.bytes(); }
    std::string typeName() const { return format ? std::string(format->name) : shape.element.typeName; }
    /// Such as `512x512 rgba8` or `1,000 x uint`.
    std::string describe() const;
    bool operator==(const ResourceDesc&) const = default;
};

/// Where a kernel wants a resource. A texture in an OpenCL buffer is its texels, row by row.
enum class Place { Gl, ClBuffer, ClImage };

/// The contents of a resource. They are in one or more places, and move only when asked for elsewhere.
class Storage {
public:
    /// Whose contents these are, for messages.
    struct Owner {
        std::string name;
        Location where;
    };

    Storage(Owner named, ResourceDesc form, Devices& device, Place home = Place::Gl);
    Storage(Storage&&) noexcept;
    Storage& operator=(Storage&&) noexcept;
    ~Storage();

    Owner owner;

    const ResourceDesc& desc() const { return form_; }
    /// Another of the same form and home.
    Storage sibling() const { return {{"a copy of " + owner.name, owner.where}, form_, *device_, home_}; }
    /// Where uploads and clears go.
    Place home() const { return home_; }
    void setHome(Place home) { home_ = home; }
    /// Where the contents can be read without moving them.
    Place current() const;

    /// The memory alone, made on first use; `bring` makes it hold the contents.
    gl::Memory& gl();
    cl::Memory& cl(Place place);
    void allocate(Place place);
    bool isAt(Place place) const { return valid_[static_cast<std::size_t>(place)]; }
    /// True if that took a copy from another place.
    bool bring(Place place);
    /// The other places are out of date from now on.
    void writtenAt(Place place);

    void upload(const Data& data);
    Data download();
    /// Part of a buffer.
    void download(char* bytes, std::size_t offset, std::size_t size);
    /// A buffer's number at `index`, counted through its header and elements. Nothing past the end.
    std::optional<double> numberAt(std::size_t index);
    /// Repeats the bytes of one element.
    void clear(const std::string& element);
    /// Where `copyFrom` would do its work.
    Place placeOfCopyFrom(const Storage& other) const;
    void copyFrom(Storage& other);

    /// If the machine or a device runs out of memory, or is lost, the Error names the owner and the size.
    /// `verb` is as in "while making".
    void attempt(std::string_view verb, const std::function<void()>& work) const;

private:
    std::string label() const;
    template <class Action>
    auto with(Place place, Action action);
    void fill(Place place, const std::string& element);

    ResourceDesc form_;
    Devices* device_;
    Place home_;
    std::optional<gl::Memory> gl_;
    std::array<std::unique_ptr<cl::Memory>, 2> cl_;
    std::array<bool, 3> valid_{};
    std::string constant_; ///< The element throughout, if that is known; it saves a copy.
};

} // namespace gpulab
