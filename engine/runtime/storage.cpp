#include "runtime/storage.h"

#include "device/cl/memory.h"
#include "runtime/build/contents.h"
#include "runtime/devices.h"

namespace gpulab {

std::string ResourceDesc::describe() const {
    if (!format)
        return fmt::format("{} x {}", formatCount(shape.count), typeName());
    return fmt::format("{}x{}{} {}", shape.width, shape.height,
                       layered ? fmt::format("x{}", shape.layers) : "", typeName());
}

Storage::Storage(Owner named, ResourceDesc form, Devices& device, Place home)
    : owner(std::move(named)), form_(std::move(form)), device_(&device), home_(home) {}
Storage::Storage(Storage&&) noexcept = default;
Storage& Storage::operator=(Storage&&) noexcept = default;
Storage::~Storage() = default;

std::string Storage::label() const {
    return fmt::format("{} ({}, {})", owner.name, form_.describe(), formatBytes(form_.deviceBytes()));
}

void Storage::attempt(std::string_view verb, const std::function<void()>& work) const {
    const auto action = [&] { return fmt::format("{} {}", verb, label()); };
    try {
        work();
        gl::checkErrors(action(), owner.where);
    } catch (const std::bad_alloc&) {
        failInput(owner.where, "the machine ran out of memory while " + action());
    } catch (const Error& error) {
        if (!error.diagnostics()[0].where.file.empty())
            throw;
        throw Error(error.fault(), owner.where, error.diagnostics()[0].message);
    }
}

// Memory that could not be made is not kept, so that the next use tries again.
gl::Memory& Storage::gl() {
    if (!gl_) {
        std::optional<gl::Memory> made;
        attempt("making", [&] { made.emplace(form_.shape, form_.format, form_.layered); });
        gl_ = std::move(made);
    }
    return *gl_;
}

cl::Memory& Storage::cl(Place place) {
    std::unique_ptr<cl::Memory>& memory = cl_[place == Place::ClImage];
    if (!memory)
        attempt("making", [&] {
            memory = std::make_unique<cl::Memory>(*device_->openCl(), form_.shape, place == Place::ClImage,
                                                  form_.layered, label());
        });
    return *memory;
}

template <class Action>
auto Storage::with(Place place, Action action) {
    return place == Place::Gl ? action(gl()) : action(cl(place));
}

void Storage::allocate(Place place) {
    with(place, [](auto&) {});
}

Place Storage::current() const {
    for (const Place place : {home_, Place::Gl, Place::ClBuffer, Place::ClImage})
        if (isAt(place))
            return place;
    return home_;
}

bool Storage::bring(Place place) {
    const bool copies = !isAt(place) && constant_.empty();
    if (copies)
        attempt("moving",
                [&] { with(place, [&](auto& memory) { memory.upload(download().bytes.data()); }); });
    else if (!isAt(place))
        fill(place, constant_);
    valid_[static_cast<std::size_t>(place)] = true;
    return copies;
}

void Storage::writtenAt(Place place) {
    valid_ = {};
    valid_[static_cast<std::size_t>(place)] = true;
    constant_.clear();
}

void Storage::upload(const Data& data) {
    attempt("filling", [&] { with(home_, [&](auto& memory) { memory.upload(data.bytes.data()); }); });
    writtenAt(home_);
}

Data Storage::download() {
    std::optional<Data> data;
    attempt("reading", [&] {
        with(current(), [&](auto& memory) { memory.download(data.emplace(form_.shape).bytes.data()); });
    });
    return std::move(*data);
}

void Storage::download(char* bytes, std::size_t offset, std::size_t size) {
    with(current(), [&](auto& memory) { memory.download(bytes, offset, size); });
}

std::optional<double> Storage::numberAt(std::size_t index) {
    const std::optional<Field> field = numberIn(form_.shape, index);
    if (!field)
        return std::nullopt;
    std::array<char, 8> bytes{};
    download(bytes.data(), field->offset, sizeOf(field->scalar));
    return loadScalar(field->scalar, bytes.data());
}

void Storage::fill(Place place, const std::string& element) {
    if (with(place, [&](auto& memory) { return memory.clear(element); }))
        return;
    Data data(form_.shape);
    for (std::size_t i = 0; i < data.shape.count; ++i)
        element.copy(data.at(i), element.size());
    with(place, [&](auto& memory) { memory.upload(data.bytes.data()); });
}

void Storage::clear(const std::string& element) {
    fill(home_, element);
    writtenAt(home_);
    constant_ = element;
}

Place Storage::placeOfCopyFrom(const Storage& other) const {
    // Only GL copies a rectangle between textures of different sizes.
    return form_.format && form_ != other.form_ ? Place::Gl : other.isAt(home_) ? home_ : other.current();
}

void Storage::copyFrom(Storage& other) {
    const Place place = placeOfCopyFrom(other);
    other.bring(place);
    if (form_ != other.form_)
        bring(place);
    if (place == Place::Gl)
        gl().copyFrom(other.gl());
    else
        cl(place).copyFrom(other.cl(place));
    writtenAt(place);
}

} // namespace gpulab
