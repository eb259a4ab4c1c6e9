#include "runtime/storage.h"

#include "runtime/build/contents.h"

#include <fmt/format.h>

namespace gpulab {

bool fitsOn(const DeviceInfo& device, const ResourceDesc& desc) {
    // An OpenCL device tells no such limits.
    return !desc.format || device.maxTextureSide == 0 ||
           (std::max(desc.shape.width, desc.shape.height) <=
                (desc.shape.kind == TextureKind::Volume ? device.maxLayers : device.maxTextureSide) &&
            desc.shape.layers <= device.maxLayers);
}

void locatingErrors(const Location& where, const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        if (!error.diagnostics()[0].where.file.empty())
            throw;
        throw Error(error.fault(), where, error.diagnostics()[0].message);
    }
}

std::string Storage::label() const {
    return fmt::format("{} ({}, {})", owner.name, desc_.describe(), formatBytes(desc_.deviceBytes()));
}

void Storage::attempt(std::string_view verb, Home home, const std::function<void()>& work) const {
    const auto action = [&] { return fmt::format("{} {}", verb, label()); };
    try {
        locatingErrors(owner.where, work);
        home.device->check(action(), owner.where);
    } catch (const std::bad_alloc&) {
        failInput(owner.where, "the machine ran out of memory while " + action());
    }
}

// Memory that could not be made is not kept, so that the next use tries again.
Storage::Copy& Storage::copyAt(Home home) {
    if (const auto found = std::ranges::find(copies_, home, &Copy::home); found != copies_.end())
        return *found;
    std::unique_ptr<Memory> made;
    attempt("making", home,
            [&] { made = home.device->create(home.linear ? ResourceDesc{desc_.shape} : desc_, label()); });
    return copies_.emplace_back(Copy{home, std::move(made)});
}

Memory& Storage::memory(Home home) {
    return *copyAt(home).memory;
}

bool Storage::owns(const Memory& memory) const {
    return std::ranges::any_of(copies_, [&](const Copy& copy) { return copy.memory.get() == &memory; });
}

bool Storage::isAt(Home home) const {
    return std::ranges::any_of(copies_, [&](const Copy& copy) { return copy.home == home && copy.valid; });
}

Home Storage::current() const {
    const auto valid = std::ranges::find(copies_, true, &Copy::valid);
    return isAt(home_) || valid == copies_.end() ? home_ : valid->home;
}

bool Storage::bring(Home home) {
    const bool copies = !isAt(home) && constant_.empty();
    if (copies)
        attempt("moving", home, [&] { memory(home).adopt(download().bytes); });
    else if (!isAt(home))
        memory(home).clear(constant_);
    copyAt(home).valid = true;
    return copies;
}

void Storage::writtenAt(Home home) {
    for (Copy& copy : copies_)
        copy.valid = copy.home == home;
    constant_.clear();
}

void Storage::upload(Data data) {
    attempt("filling", home_, [&] { memory(home_).adopt(std::move(data.bytes)); });
    writtenAt(home_);
}

Data Storage::download() {
    Data data;
    data.shape = desc_.shape;
    attempt("reading", current(), [&] { data.bytes = memory(current()).download(); });
    return data;
}

std::optional<double> Storage::numberAt(std::size_t index) {
    const std::optional<Field> field = numberIn(desc_.shape, index);
    if (!field)
        return std::nullopt;
    std::array<char, 8> bytes{};
    memory(current()).download(bytes.data(), field->offset, sizeOf(field->scalar));
    return loadScalar(field->scalar, bytes.data());
}

void Storage::clear(const std::string& element) {
    memory(home_).clear(element);
    writtenAt(home_);
    constant_ = element;
}

Home Storage::homeOfCopyFrom(const Storage& other) const {
    const Home from = other.isAt(home_) ? home_ : other.current();
    if (!desc_.format || desc_ == other.desc_)
        return from;
    // A rectangle is copied between two textures, on a device that can hold both.
    const DeviceInfo& device = from.device->info();
    return {fitsOn(device, desc_) && from.device->hasFormatOf(desc_) ? from.device : home_.device};
}

void Storage::copyFrom(Storage& other) {
    const Home home = homeOfCopyFrom(other);
    other.bring(home);
    if (desc_ != other.desc_)
        bring(home);
    memory(home).copyFrom(other.memory(home));
    writtenAt(home);
}

} // namespace gpulab
