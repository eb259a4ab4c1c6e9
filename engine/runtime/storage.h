#pragma once

#include "device/device.h"

namespace gpulab {

/// Where a kernel wants a resource.
struct Home {
    Device* device = nullptr;
    bool linear = false; ///< A texture as a buffer of its texels, row by row, as OpenCL may take it.
    bool operator==(const Home&) const = default;
};

/// Whether a resource is within a device's limits on textures.
bool fitsOn(const DeviceInfo& device, const ResourceDesc& desc);

/// The contents of a resource. They are on one or more devices, and move only when asked for elsewhere.
class Storage {
public:
    /// Whose contents these are, for messages.
    struct Owner {
        std::string name;
        Location where;
    };

    Storage(Owner named, ResourceDesc desc, Home home)
        : owner(std::move(named)), desc_(std::move(desc)), home_(home) {}

    Owner owner;
    const ResourceDesc& desc() const { return desc_; }
    /// Another of the same description and home.
    Storage sibling() const { return {{"a copy of " + owner.name, owner.where}, desc_, home_}; }
    /// Where uploads and clears go.
    Home home() const { return home_; }
    void setHome(Home home) { home_ = home; }
    /// Where the contents can be read without moving them.
    Home current() const;

    /// The memory alone, made on first use; `bring` makes it hold the contents.
    Memory& memory(Home home);
    bool owns(const Memory& memory) const;
    bool isAt(Home home) const;
    /// True if that took a copy from another device.
    bool bring(Home home);
    /// The other copies are out of date from now on.
    void writtenAt(Home home);

    void upload(Data data);
    Data download();
    /// A buffer's number at `index`, counted through its header and elements. Nothing past the end.
    std::optional<double> numberAt(std::size_t index);
    /// Repeats the bytes of one element.
    void clear(const std::string& element);
    /// Where `copyFrom` would do its work.
    Home homeOfCopyFrom(const Storage& other) const;
    void copyFrom(Storage& other);

    /// If the machine or a device runs out of memory, or is lost, the Error names the owner and the size.
    /// `verb` is as in "while making".
    void attempt(std::string_view verb, Home home, const std::function<void()>& work) const;

private:
    struct Copy {
        Home home;
        std::unique_ptr<Memory> memory;
        bool valid = false;
    };

    std::string label() const;
    Copy& copyAt(Home home);

    ResourceDesc desc_;
    Home home_;
    std::vector<Copy> copies_;
    std::string constant_; ///< The element throughout, if that is known; it saves a copy.
};

/// Gives an Error without a location this one.
void locatingErrors(const Location& where, const std::function<void()>& work);

} // namespace gpulab
