#pragma once

#include "base/data.h"

namespace gpulab {

/// One field of a resource's elements, seen as rows of up to four channels. It points into a Data.
struct Grid {
    const char* base = nullptr;
    Scalar scalar = Scalar::F32;
    int channels = 1;
    std::size_t stride = 0;
    std::size_t channelStride = 0;
    std::size_t count = 0; ///< The last row may be short.
    int width = 0;
    int height = 0;

    const char* at(std::size_t index, int channel) const {
        return base + index * stride + channel * channelStride;
    }
};

/// `field` and `layer` are clamped. A `width` of 0 takes the data's own, or else a near-square one.
/// A negative `layer` takes them all, one below another.
Grid gridOf(const Data& data, std::size_t field = 0, int width = 0, int layer = 0);

/// |a - b| as floats; both must have the same width and height. A NaN on both sides counts as equal.
Data difference(const Grid& a, const Grid& b);

} // namespace gpulab
