#include "base/diagnostic.h"
#include "base/text.h"
#include "formats/codecs.h"

#include <png.h>
#include <stb_image.h>
#include <stb_image_write.h>

#include <climits>
#include <memory>

namespace gpulab::codecs {
namespace {

constexpr std::string_view pngSignature = "\x89PNG";
constexpr std::string_view jpegSignature = "\xFF\xD8";

/// Feeds stb and notices when it reads past the end. Left alone, it makes up the missing pixels.
struct StbInput {
    std::string_view rest;
    const char* readAheadBuffer = nullptr;
    bool overrun = false;

    static int read(void* user, char* target, int size) {
        StbInput& input = *static_cast<StbInput*>(user);
        // The first read fills stb's own buffer. Only there does it ask for more than it needs.
        if (!input.readAheadBuffer)
            input.readAheadBuffer = target;
        const bool ahead = target == input.readAheadBuffer;
        const int got = static_cast<int>(input.rest.copy(target, size));
        input.rest.remove_prefix(got);
        input.overrun |= ahead ? got == 0 : got < size;
        if (!ahead || got > 0)
            return got;
        // At the end stb supplies zeros, on which its HDR reader never stops.
        *target = 1;
        return 1;
    }
    static void skip(void* user, int count) {
        std::string_view& rest = static_cast<StbInput*>(user)->rest;
        rest.remove_prefix(std::min<std::size_t>(std::max(count, 0), rest.size()));
    }
    static int atEnd(void* user) { return static_cast<StbInput*>(user)->rest.empty(); }
};
constexpr stbi_io_callbacks stbCallbacks{StbInput::read, StbInput::skip, StbInput::atEnd};

const stbi_uc* startOf(const std::string& bytes) {
    return reinterpret_cast<const stbi_uc*>(bytes.data());
}

int lengthOf(const std::string& bytes) {
    return static_cast<int>(std::min<std::size_t>(bytes.size(), INT_MAX));
}

[[noreturn]] void failCutShort(const std::string& file) {
    failInput({file}, "cannot read the image: the file is cut short; copy or save it again");
}

void checkPixelCount(long long width, long long height, Scalar scalar, const std::string& file) {
    checkImageSize(width, height, file);
    // stb counts bytes in an int.
    if (const double needed = 4.0 * static_cast<double>(width * height * sizeOf(scalar)); needed > INT_MAX)
        failInput({file}, fmt::format("the image is {}x{} and needs {}; the limit for one image file is {}",
                                      width, height, formatBytes(needed), formatBytes(INT_MAX)));
}

void checkHeader(const std::string& bytes, Scalar scalar, const std::string& file) {
    const bool png = bytes.starts_with(pngSignature);
    // stb would call a huge PNG damaged.
    if (png && bytes.size() >= 24 && bytes.substr(12, 4) == "IHDR")
        checkPixelCount(png_get_uint_32(startOf(bytes) + 16), png_get_uint_32(startOf(bytes) + 20), scalar,
                        file);
    // Only headers of 40 bytes or more name a compression; 1 and 2 are the run-length ones.
    if (bytes.starts_with("BM") && bytes.size() >= 34 && bytes[14] >= 40 &&
        (bytes[30] == 1 || bytes[30] == 2))
        failInput({file}, "cannot read a run-length encoded BMP; save it uncompressed, or as PNG");
    int width = 0;
    int height = 0;
    if (!stbi_info_from_memory(startOf(bytes), lengthOf(bytes), &width, &height, nullptr))
        failInput({file}, "cannot read the image: it is damaged or cut short, or not a PNG, JPEG, BMP, TGA, "
                          "GIF or HDR file");
    // An HDR's size is text, and reads as 0 where the file ends.
    if (scalar == Scalar::F32 && width == 0)
        failCutShort(file);
    const long long rows = std::llabs(height); // Top-down BMPs report a negative height.
    checkPixelCount(width, rows, scalar, file);
    // Deflate packs at best 1,032 to 1, and a pixel may be one bit. A GIF packs less. JPEG spends a bit on
    // each 8x8 block.
    const std::size_t mostPixelsPerByte = png || bytes.starts_with("GIF") ? 1032 * 8 : 512;
    if (static_cast<std::size_t>(width * rows) > bytes.size() * mostPixelsPerByte)
        failCutShort(file);
}

} // namespace

Scalar scalarOfImage(const std::string& bytes) {
    if (stbi_is_hdr_from_memory(startOf(bytes), lengthOf(bytes)))
        return Scalar::F32;
    return stbi_is_16_bit_from_memory(startOf(bytes), lengthOf(bytes)) ? Scalar::Unorm16 : Scalar::Unorm8;
}

Data decodeStb(const std::string& bytes, const std::string& file) {
    const Scalar scalar = scalarOfImage(bytes);
    checkHeader(bytes, scalar, file);

    StbInput input{bytes};
    int width = 0;
    int height = 0;
    int stored = 0;
    // Asking for four channels also turns a PNG's colour key into alpha.
    const auto load = [&](auto decode) -> void* {
        return decode(&stbCallbacks, &input, &width, &height, &stored, 4);
    };
    std::unique_ptr<void, void (*)(void*)> pixels(scalar == Scalar::F32 ? load(stbi_loadf_from_callbacks)
                                                  : scalar == Scalar::Unorm16
                                                      ? load(stbi_load_16_from_callbacks)
                                                      : load(stbi_load_from_callbacks),
                                                  stbi_image_free);
    if (input.overrun)
        failCutShort(file);
    if (!pixels) {
        const char* reason = stbi_failure_reason();
        failInput({file}, fmt::format("cannot read the image: it is damaged or cut short ({})",
                                      reason ? reason : "no detail"));
    }
    Data image(imageShape(scalar, 4, width, height));
    std::memcpy(image.bytes.data(), pixels.get(), image.bytes.size());
    pixels.reset();
    return turnUpright(std::move(image), bytes.starts_with(jpegSignature) ? exifOrientation(bytes) : 1);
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
