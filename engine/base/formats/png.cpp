#include "base/diagnostic.h"
#include "base/formats/codecs.h"

#include <png.h>

namespace gpulab::codecs {

// stb cannot write 16 bits per channel.
std::string encodePng(const Data& image) {
    const Shape& shape = image.shape;
    std::string bytes;
    std::vector<png_bytep> rows(shape.height);
    for (std::size_t y = 0; y < rows.size(); ++y)
        rows[y] = reinterpret_cast<png_bytep>(const_cast<char*>(image.at(y * shape.width)));

    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png))) {
        png_destroy_write_struct(&png, &info);
        failInput({}, "cannot encode the image as PNG");
    }
    const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(writer))->append(reinterpret_cast<const char*>(data), size);
    };
    png_set_write_fn(png, &bytes, append, [](png_structp) {});
    const int channels = channelsOf(shape);
    png_set_IHDR(png, info, shape.width, shape.height, static_cast<int>(8 * sizeOf(shape.element.scalar)),
                 channels == 1   ? PNG_COLOR_TYPE_GRAY
                 : channels == 3 ? PNG_COLOR_TYPE_RGB
                                 : PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_rows(png, info, rows.data());
    png_write_png(png, info, PNG_TRANSFORM_SWAP_ENDIAN, nullptr);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

} // namespace gpulab::codecs
