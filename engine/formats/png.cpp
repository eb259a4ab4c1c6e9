#include "base/diagnostic.h"
#include "formats/codecs.h"

#include <png.h>

namespace gpulab::codecs {

void restorePngSamples(const std::string& bytes, int channels, Data& image, const std::string& file) {
    constexpr std::size_t depthAt = 24;
    if (!bytes.starts_with("\x89PNG") || bytes.size() <= depthAt + 1)
        return;
    const std::size_t sample = sizeOf(image.shape.element.scalar);
    const char colours = bytes[depthAt + 1];
    if (colours == PNG_COLOR_TYPE_GRAY_ALPHA && channels == 2)
        for (std::size_t i = 0; i < image.shape.count; ++i) {
            std::memcpy(image.at(i) + sample, image.at(i) + 3 * sample, sample);
            std::memset(image.at(i) + 3 * sample, 0xff, sample); // Moved, and so not left out.
        }
    if (bytes[depthAt] >= 8 && colours != PNG_COLOR_TYPE_PALETTE)
        return;

    std::string_view rest = bytes;
    const auto stop = [](png_structp reader, png_const_charp) { png_longjmp(reader, 1); };
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, stop, [](auto, auto) {});
    png_infop info = png_create_info_struct(png);
    if (setjmp(png_jmpbuf(png))) {
        png_destroy_read_struct(&png, &info, nullptr);
        failInput({file}, "cannot read the image: it is damaged or cut short");
    }
    png_set_read_fn(png, &rest, [](png_structp reader, png_bytep data, std::size_t size) {
        std::string_view& input = *static_cast<std::string_view*>(png_get_io_ptr(reader));
        if (input.size() < size)
            png_error(reader, "");
        input.remove_prefix(input.copy(reinterpret_cast<char*>(data), size));
    });
    png_read_png(png, info, PNG_TRANSFORM_PACKING, nullptr);
    const png_bytep* rows = png_get_rows(png, info);
    for (std::size_t i = 0; i < image.shape.count; ++i)
        std::memset(image.at(i), rows[i / image.shape.width][i % image.shape.width], 3);
    png_destroy_read_struct(&png, &info, nullptr);
}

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
