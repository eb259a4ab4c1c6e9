#include "base/diagnostic.h"
#include "base/formats/codecs.h"
#include "base/text.h"

#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

namespace gpulab::codecs {

Data decodeStb(const std::string& bytes, const std::string& file) {
    const auto* start = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
    int width = 0;
    int height = 0;
    int stored = 0;
    if (!stbi_info_from_memory(start, size, &width, &height, &stored))
        failInput({file}, "cannot read the image: it is damaged, or not a PNG, JPEG, BMP, TGA or HDR file");
    checkImageSize(width, std::abs(height), file); // Top-down BMPs report a negative height.

    // Asking for four channels also turns a PNG's colour key into alpha.
    Scalar scalar = Scalar::Unorm8;
    std::unique_ptr<void, void (*)(void*)> pixels(nullptr, stbi_image_free);
    if (stbi_is_hdr_from_memory(start, size)) {
        scalar = Scalar::F32;
        pixels.reset(stbi_loadf_from_memory(start, size, &width, &height, &stored, 4));
    } else if (stbi_is_16_bit_from_memory(start, size)) {
        scalar = Scalar::Unorm16;
        pixels.reset(stbi_load_16_from_memory(start, size, &width, &height, &stored, 4));
    } else {
        pixels.reset(stbi_load_from_memory(start, size, &width, &height, &stored, 4));
    }
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        failInput({file}, fmt::format("cannot read the image: it is damaged or cut short ({})",
                                      reason ? reason : "no detail"));
    }
    Data image(imageShape(scalar, 4, width, height));
    std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
    return image;
}

std::string encodeStb(const Data& image, const std::string& extension) {
    std::string bytes;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
    };
    const int width = image.shape.width;
    const int height = image.shape.height;
    const int channels = channelsOf(image.shape);
    const char* pixels = image.bytes.data();
    if (extension == ".bmp")
        stbi_write_bmp_to_func(append, &bytes, width, height, channels, pixels);
    else if (extension == ".tga")
        stbi_write_tga_to_func(append, &bytes, width, height, channels, pixels);
    else if (extension == ".hdr")
        stbi_write_hdr_to_func(append, &bytes, width, height, channels,
                               reinterpret_cast<const float*>(pixels));
    else
        stbi_write_jpg_to_func(append, &bytes, width, height, channels, pixels, 95);
    return bytes;
}

} // namespace gpulab::codecs
