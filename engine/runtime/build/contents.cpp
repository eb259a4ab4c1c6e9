#include "runtime/build/contents.h"

#include "base/text.h"

#include <cmath>
#include <limits>

namespace gpulab {
namespace {

/// SplitMix64: the same on every platform, and each index stands alone.
inline std::uint64_t randomBits(std::uint64_t seed, std::uint64_t index) {
    std::uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
}

/// Fills each number from `generate(zero of its type, scalar, running index)`.
template <class Generate>
Data generated(const Shape& shape, Generate generate) {
    Data data(shape);
    const std::vector<Field> scalars = scalarsOf(shape.element);
    for (std::size_t s = 0; s < scalars.size(); ++s)
        visitScalar(scalars[s].scalar, [&]<class T>(T zero) {
            const Scalar scalar = scalars[s].scalar;
            const std::size_t stride = shape.element.size;
            const std::size_t perElement = scalars.size();
            char* at = data.at(0) + scalars[s].offset;
            for (std::size_t i = 0, count = shape.count; i < count; ++i, at += stride)
                storeAs<T>(at, generate(zero, scalar, i * perElement + s));
        });
    return data;
}

} // namespace

std::string elementOf(const Layout& layout, const std::vector<double>& values, const Location& where) {
    std::string bytes(layout.size, '\0');
    if (values.empty())
        return bytes;
    const std::vector<Field> scalars = scalarsOf(layout);
    if (values.size() > 1 && values.size() != scalars.size())
        failInput(where,
                  fmt::format("{} numbers are given, but one element has {}", values.size(), scalars.size()));
    for (std::size_t i = 0; i < scalars.size(); ++i) {
        const double value = values[values.size() > 1 ? i : 0];
        if (!fits(scalars[i].scalar, value))
            failInput(where, cannotHold(scalars[i].scalar, fmt::format("{}", value)));
        storeScalar(scalars[i].scalar, &bytes[scalars[i].offset], value);
    }
    return bytes;
}

void setNumber(Data& data, const std::vector<Field>& scalars, std::size_t index, double value,
               const Location& where) {
    const Field& scalar = scalars[index % scalars.size()];
    const std::string bytes = elementOf(vectorLayout(scalar.scalar, 1), {value}, where);
    bytes.copy(data.at(index / scalars.size()) + scalar.offset, bytes.size());
}

std::optional<Field> numberIn(const Shape& shape, std::size_t index) {
    const std::vector<Field> header = shape.header ? scalarsOf(*shape.header) : std::vector<Field>{};
    if (index < header.size())
        return header[index];
    index -= header.size();
    const std::vector<Field> scalars = scalarsOf(shape.element);
    if (index / scalars.size() >= shape.count)
        return std::nullopt;
    Field field = scalars[index % scalars.size()];
    field.offset += shape.headerBytes() + index / scalars.size() * shape.element.size;
    return field;
}

Data iotaData(const Shape& shape) {
    return generated(shape, []<class T>(T, Scalar, std::size_t index) { return static_cast<T>(index); });
}

Data keyboardData(const Shape& shape, const FrameInput& input) {
    const std::array rows{input.held, input.pressed, input.toggled, input.released};
    constexpr std::size_t firstKey = 8; // Below it are the mouse's buttons.
    return generated(shape, [&]<class T>(T, Scalar, std::size_t index) {
        return static_cast<T>(index % 256 >= firstKey && rows[index / 256 % 4][index % 256] ? 255 : 0);
    });
}

Data randomData(const Shape& shape, std::uint64_t seed, std::optional<std::pair<double, double>> range) {
    seed = randomBits(0, seed);
    return generated(shape, [=]<class T>(T, Scalar scalar, std::size_t index) {
        const std::uint64_t bits = randomBits(seed, index);
        const auto [low, high] = range.value_or(std::pair{0.0, 1.0});
        if constexpr (std::is_same_v<T, Half>) {
            return Half(low + (high - low) * static_cast<double>(bits >> 54) * 0x1p-10);
        } else if constexpr (std::is_floating_point_v<T>) {
            const auto value = static_cast<T>(low + (high - low) * static_cast<double>(bits >> 40) * 0x1p-24);
            // Rounding can reach the upper bound, which the range leaves out.
            return value < high ? value : std::nextafter(value, std::numeric_limits<T>::lowest());
        } else {
            if (!range)
                return static_cast<T>(scalar == Scalar::Bool ? bits & 1 : bits);
            const double unit = sizeof(T) < 4 ? unitOf(scalar) : 1;
            return static_cast<T>(
                std::floor((low + (high - low) * static_cast<double>(bits >> 24) * 0x1p-40) * unit));
        }
    });
}

} // namespace gpulab
