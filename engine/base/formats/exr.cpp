#include "base/diagnostic.h"
#include "base/formats/codecs.h"
#include "base/scope_exit.h"
#include "base/text.h"

#include <tinyexr.h>

#include <cstdlib>

namespace gpulab::codecs {
namespace {

constexpr const char* unreadableExr =
    "cannot read the EXR image: it is damaged, cut short or of an unusual kind";

[[noreturn]] void fail(const std::string& file, const char* problem, const char* detail) {
    const std::string message = fmt::format("{} ({})", problem, detail ? trim(detail) : "no detail");
    FreeEXRErrorMessage(detail);
    failInput({file}, message);
}

void checkExrHeader(const std::string& bytes, const std::string& file) {
    const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
    EXRVersion version;
    EXRHeader header;
    InitEXRHeader(&header);
    const ScopeExit release([&] { FreeEXRHeader(&header); });
    const char* detail = nullptr;
    if (ParseEXRVersionFromMemory(&version, start, bytes.size()) != TINYEXR_SUCCESS ||
        ParseEXRHeaderFromMemory(&header, &version, start, bytes.size(), &detail) != TINYEXR_SUCCESS)
        fail(file, unreadableExr, detail);
    const long long width = 1LL + header.data_window.max_x - header.data_window.min_x;
    const long long height = 1LL + header.data_window.max_y - header.data_window.min_y;
    checkImageSize(width, height, file);
    checkDataSize(width * height, arrayLayout({}, std::max(header.num_channels, 4), sizeof(float)), file);
}

} // namespace

Data decodeExr(const std::string& bytes, const std::string& file) {
    checkExrHeader(bytes, file);
    float* pixels = nullptr;
    int width = 0;
    int height = 0;
    const char* detail = nullptr;
    if (LoadEXRFromMemory(&pixels, &width, &height, reinterpret_cast<const unsigned char*>(bytes.data()),
                          bytes.size(), &detail) != TINYEXR_SUCCESS)
        fail(file, unreadableExr, detail);
    Data image(imageShape(Scalar::F32, 4, width, height));
    std::memcpy(image.bytes.data(), pixels, image.bytes.size());
    std::free(pixels);
    return image;
}

std::string encodeExr(const Data& image) {
    // EXR stores one plane per channel, sorted by name: A, B, G, R.
    const int count = channelsOf(image.shape);
    std::vector<std::vector<float>> planes(count, std::vector<float>(image.shape.count));
    std::vector<unsigned char*> starts(count);
    std::vector<EXRChannelInfo> channels(count);
    std::vector<int> types(count, TINYEXR_PIXELTYPE_FLOAT);
    for (int plane = 0; plane < count; ++plane) {
        const int channel = count - 1 - plane;
        for (std::size_t i = 0; i < image.shape.count; ++i)
            planes[plane][i] = loadAs<float>(image.at(i) + channel * sizeof(float));
        starts[plane] = reinterpret_cast<unsigned char*>(planes[plane].data());
        channels[plane].name[0] = count == 1 ? 'Y' : "RGBA"[channel];
    }

    EXRHeader header;
    InitEXRHeader(&header);
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    header.num_channels = count;
    header.channels = channels.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    EXRImage exr;
    InitEXRImage(&exr);
    exr.num_channels = count;
    exr.images = starts.data();
    exr.width = image.shape.width;
    exr.height = image.shape.height;

    unsigned char* memory = nullptr;
    const char* detail = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&exr, &header, &memory, &detail);
    if (size == 0)
        fail("", "cannot encode the EXR image", detail);
    std::string bytes(reinterpret_cast<const char*>(memory), size);
    std::free(memory);
    return bytes;
}

} // namespace gpulab::codecs
