#include "base/diagnostic.h"
#include "base/formats/codecs.h"
#include "base/text.h"

#include <tinyexr.h>

#include <cstdlib>

namespace gpulab::codecs {
namespace {

[[noreturn]] void fail(const std::string& file, const char* action, const char* detail) {
    const std::string message =
        fmt::format("cannot {} the EXR image: {}", action, detail ? trim(detail) : "it is damaged");
    FreeEXRErrorMessage(detail);
    failInput({file}, message);
}

} // namespace

Data decodeExr(const std::string& bytes, const std::string& file) {
    float* pixels = nullptr;
    int width = 0;
    int height = 0;
    const char* detail = nullptr;
    if (LoadEXRFromMemory(&pixels, &width, &height, reinterpret_cast<const unsigned char*>(bytes.data()),
                          bytes.size(), &detail) != TINYEXR_SUCCESS)
        fail(file, "read", detail);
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
        fail("", "encode", detail);
    std::string bytes(reinterpret_cast<const char*>(memory), size);
    std::free(memory);
    return bytes;
}

} // namespace gpulab::codecs
