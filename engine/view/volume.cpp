#include "view/volume.h"

#include <cmath>
#include <cstring>

namespace gpulab {

Data slicedAlong(const Data& volume, int axis) {
    std::array<int, 3> sides = volume.shape.sides();
    std::array<std::size_t, 3> strides{1, static_cast<std::size_t>(sides[0]),
                                       static_cast<std::size_t>(sides[0]) * sides[1]};
    std::swap(sides[axis], sides[2]);
    std::swap(strides[axis], strides[2]);
    Data turned(resized(volume.shape, sides));
    std::size_t index = 0;
    for (int layer = 0; layer < sides[2]; ++layer)
        for (int y = 0; y < sides[1]; ++y)
            for (int x = 0; x < sides[0]; ++x)
                std::memcpy(turned.at(index++),
                            volume.at(x * strides[0] + y * strides[1] + layer * strides[2]),
                            volume.shape.element.size);
    return turned;
}

Data projection(const Data& volume) {
    Data flat(resized(volume.shape, {volume.shape.width, volume.shape.height, 1}));
    volume.bytes.copy(flat.at(0), flat.bytes.size());
    visitScalar(volume.shape.element.scalar, [&]<class T>(T) {
        for (std::size_t layer = 0; layer < volume.bytes.size(); layer += flat.bytes.size())
            for (std::size_t at = 0; at < flat.bytes.size(); at += sizeof(T))
                if (const T value = loadAs<T>(&volume.bytes[layer + at]);
                    value > loadAs<T>(&flat.bytes[at]) || std::isnan(+value))
                    storeAs(&flat.bytes[at], value);
    });
    return flat;
}

} // namespace gpulab
