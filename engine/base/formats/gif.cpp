#include "base/diagnostic.h"
#include "base/formats/codecs.h"

#include <gif_lib.h>

#include <array>
#include <map>

namespace gpulab::codecs {
namespace {

struct Indexed {
    std::array<GifColorType, 256> palette{};
    std::vector<GifByteType> pixels;
};

/// Drops `lostBits` from each channel; gives nothing if more than 256 colours remain.
std::optional<Indexed> index(const Data& image, int lostBits) {
    Indexed result;
    std::map<std::uint32_t, GifByteType> entries;
    for (std::size_t i = 0; i < image.shape.count; ++i) {
        const auto* rgb = reinterpret_cast<const GifByteType*>(image.at(i));
        const std::uint32_t key =
            (rgb[0] >> lostBits << 16) | (rgb[1] >> lostBits << 8) | (rgb[2] >> lostBits);
        const auto [entry, added] = entries.try_emplace(key, static_cast<GifByteType>(entries.size()));
        if (entries.size() > result.palette.size())
            return std::nullopt;
        if (added)
            result.palette[entry->second] = {rgb[0], rgb[1], rgb[2]};
        result.pixels.push_back(entry->second);
    }
    return result;
}

} // namespace

std::string encodeGif(const Data& image) {
    std::optional<Indexed> indexed;
    for (int lostBits = 0; !indexed; ++lostBits)
        indexed = index(image, lostBits);

    std::string bytes;
    const auto append = [](GifFileType* gif, const GifByteType* data, int size) {
        static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
        return size;
    };
    int error = 0;
    GifFileType* gif = EGifOpen(&bytes, append, &error);
    const ColorMapObject colours{256, 8, false, indexed->palette.data()};
    const Shape& shape = image.shape;
    const bool written = gif && EGifPutScreenDesc(gif, shape.width, shape.height, 8, 0, &colours) &&
                         EGifPutImageDesc(gif, 0, 0, shape.width, shape.height, false, nullptr) &&
                         EGifPutLine(gif, indexed->pixels.data(), static_cast<int>(shape.count));
    if (!EGifCloseFile(gif, &error) || !written)
        failInput({}, "cannot encode the image as GIF");
    return bytes;
}

} // namespace gpulab::codecs
