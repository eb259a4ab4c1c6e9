#include "pixels.h"

#include "formats/data_file.h"

namespace gpulab::test {

Pixels Pixels::read(const std::string& file) {
    const Data image = readImage(file);
    Pixels pixels{image.shape.width, image.shape.height, std::vector<Rgb>(image.shape.count)};
    const auto* rgba = reinterpret_cast<const unsigned char*>(image.bytes.data());
    for (Rgb& value : pixels.values) {
        value = rgba[0] << 16 | rgba[1] << 8 | rgba[2];
        rgba += 4;
    }
    return pixels;
}

Pixels Pixels::halves(int width, int height, Rgb top, Rgb bottom) {
    Pixels pixels{width, height, {}};
    for (int y = 0; y < height; ++y)
        pixels.values.insert(pixels.values.end(), width, y < height / 2 ? top : bottom);
    return pixels;
}

int Pixels::count(Rgb colour) const {
    int found = 0;
    for (const Rgb *value = values.data(), *end = value + values.size(); value != end; ++value)
        found += *value == colour;
    return found;
}

Point Pixels::centreOf(Rgb colour) const {
    std::int64_t x = 0;
    std::int64_t y = 0;
    for (int i = 0; i < width * height; ++i)
        if (values[i] == colour) {
            x += i % width;
            y += i / width;
        }
    const int found = std::max(count(colour), 1);
    return {static_cast<int>(x / found), static_cast<int>(y / found)};
}

std::string Pixels::tga() const {
    constexpr int trueColour = 2;
    constexpr int topRowFirst = 0x20;
    std::string bytes;
    for (const int byte : {0, 0, trueColour, 0, 0, 0, 0, 0, 0, 0, 0, 0, width, width >> 8, height,
                           height >> 8, 24, topRowFirst})
        bytes += static_cast<char>(byte);
    for (const Rgb value : values)
        for (const int shift : {0, 8, 16})
            bytes += static_cast<char>(value >> shift);
    return bytes;
}

} // namespace gpulab::test
