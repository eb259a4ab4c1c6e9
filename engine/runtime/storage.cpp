#include "runtime/storage.h"

#include "base/text.h"

#include <array>

namespace gpulab {

std::string Form::describe() const {
    if (!format)
        return fmt::format("{} x {}", formatCount(shape.count), typeName());
    return fmt::format("{}x{}{} {}", shape.width, shape.height,
                       layered ? fmt::format("x{}", shape.layers) : "", typeName());
}

Storage::Storage(const Form& form) : form_(form), gl_(form.shape, form.format, form.layered) {}

void Storage::upload(const Data& data) {
    gl_.upload(data.bytes.data());
}

Data Storage::download() {
    Data data(form_.shape);
    gl_.download(data.bytes.data());
    return data;
}

std::optional<double> Storage::numberAt(std::size_t index) {
    const Shape& shape = form_.shape;
    const std::vector<Field> header = shape.header ? scalarsOf(*shape.header) : std::vector<Field>{};
    Field field;
    if (index < header.size()) {
        field = header[index];
    } else {
        const std::vector<Field> scalars = scalarsOf(shape.element);
        const std::size_t element = (index - header.size()) / scalars.size();
        if (element >= shape.count)
            return std::nullopt;
        field = scalars[(index - header.size()) % scalars.size()];
        field.offset += shape.headerBytes() + element * shape.element.size;
    }
    std::array<char, 8> bytes{};
    gl_.download(bytes.data(), field.offset, sizeOf(field.scalar));
    return loadScalar(field.scalar, bytes.data());
}

void Storage::clear(const std::string& element) {
    if (gl_.clear(element))
        return;
    Data data(form_.shape);
    for (std::size_t i = 0; i < data.shape.count; ++i)
        element.copy(data.at(i), element.size());
    upload(data);
}

void Storage::copyFrom(Storage& other) {
    gl_.copyFrom(other.gl_);
}

} // namespace gpulab
