#include "view/grid.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace gpulab {

Grid gridOf(const Data& data, std::size_t field, int width, int layer) {
    const Shape& shape = data.shape;
    const std::vector<Field> fields = fieldsOf(shape.element);
    const Field& chosen = fields[std::min(field, fields.size() - 1)];
    const std::size_t count = layer < 0 ? shape.count : shape.count / shape.layers;
    if (width <= 0)
        width = shape.width > 0 ? shape.width
                                : static_cast<int>(std::bit_ceil(static_cast<std::size_t>(std::sqrt(count))));
    return {data.at(std::clamp(layer, 0, shape.layers - 1) * count) + chosen.offset,
            chosen.scalar,
            chosen.components,
            shape.element.size,
            chosen.componentStride,
            count,
            width,
            static_cast<int>((count + width - 1) / width)};
}

Data difference(const Grid& a, const Grid& b) {
    const int channels = std::min(a.channels, b.channels);
    Shape shape = imageShape(Scalar::F32, channels, a.width, a.height);
    shape.count = std::min(a.count, b.count);
    Data result(shape);
    const double unitA = unitOf(a.scalar);
    const double unitB = unitOf(b.scalar);
    // One side at a time, so that each inner loop knows its type.
    constexpr std::size_t batch = 4096;
    std::vector<double> left(batch);
    std::vector<double> right(batch);
    const auto gather = [](const Grid& grid, std::size_t first, std::size_t count, int channel,
                           double* values) {
        visitScalar(grid.scalar, [&]<class T>(T) {
            for (std::size_t i = 0; i < count; ++i)
                values[i] = static_cast<double>(loadAs<T>(grid.at(first + i, channel)));
        });
    };
    for (std::size_t first = 0; first < shape.count; first += batch)
        for (int c = 0; c < channels; ++c) {
            const std::size_t count = std::min(batch, shape.count - first);
            gather(a, first, count, c, left.data());
            gather(b, first, count, c, right.data());
            for (std::size_t i = 0; i < count; ++i) {
                const double x = left[i] / unitA;
                const double y = right[i] / unitB;
                const bool same = x == y || (std::isnan(x) && std::isnan(y));
                storeAs(result.at(first + i) + c * sizeof(float),
                        same ? 0.0F : static_cast<float>(std::abs(x - y)));
            }
        }
    return result;
}

} // namespace gpulab
