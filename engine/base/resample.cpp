#include "base/resample.h"

#include <algorithm>
#include <cmath>

namespace gpulab {
namespace {

/// `numbers` has `outer` blocks of `from` slices, each `inner` long.
std::vector<float> resampledAlong(const std::vector<float>& numbers, std::size_t inner, int from, int to) {
    const std::size_t outer = numbers.size() / inner / from;
    std::vector<float> result(outer * to * inner);
    for (std::size_t block = 0; block < outer; ++block)
        for (int at = 0; at < to; ++at) {
            const double position = std::max((at + 0.5) * from / to - 0.5, 0.0);
            const int before = static_cast<int>(position), after = std::min(before + 1, from - 1);
            const auto share = static_cast<float>(position - before);
            const float *first = &numbers[(block * from + before) * inner],
                        *second = &numbers[(block * from + after) * inner];
            for (std::size_t i = 0; i < inner; ++i)
                result[(block * to + at) * inner + i] =
                    share == 0 ? first[i] : first[i] * (1 - share) + second[i] * share;
        }
    return result;
}

} // namespace

Data resampled(const Data& texture, std::array<int, 3> sides) {
    Data result(resized(texture.shape, sides));
    visitScalar(texture.shape.element.scalar, [&]<class T>(T) {
        std::vector<float> numbers(texture.bytes.size() / sizeof(T));
        for (std::size_t i = 0; i < numbers.size(); ++i)
            numbers[i] = static_cast<float>(loadAs<T>(&texture.bytes[i * sizeof(T)]));
        std::size_t inner = channelsOf(texture.shape);
        for (std::size_t axis = 0; axis < 3; inner *= sides[axis++])
            if (const int from = texture.shape.sides()[axis]; from != sides[axis])
                numbers = resampledAlong(numbers, inner, from, sides[axis]);
        for (std::size_t i = 0; i < numbers.size(); ++i)
            storeAs(&result.bytes[i * sizeof(T)],
                    static_cast<T>(std::is_integral_v<T> ? std::round(numbers[i]) : numbers[i]));
    });
    return result;
}

} // namespace gpulab
