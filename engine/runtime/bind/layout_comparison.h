#pragma once

#include "base/data.h"

namespace gpulab {

/// How a kernel's view of a buffer differs from the buffer's own layout. From harmless to worst.
enum class LayoutMismatch {
    None,
    Sign,        ///< Signed integers as unsigned ones, or the reverse.
    PartElement, ///< The buffer ends inside one of the kernel's structs.
    Padding,     ///< With another stride, it meets padding or skips numbers.
    Bits,        ///< Floats as integers or the reverse, or integers of another width.
    // These can only give garbage.
    FloatWidth,
    Stride,
    Offsets, ///< A member of one name lies elsewhere, or two vectors overlap in part.
};

LayoutMismatch compareLayouts(const Shape& declared, const Shape& held);

/// Such as `Body { vec3 p at 0, float mass at 12 }, 16 bytes each`.
std::string describeLayout(const Shape& shape);

} // namespace gpulab
