#include "formats/gif.h"

#include "base/diagnostic.h"
#include "formats/codecs.h"
#include "formats/palette.h"

#include <gif_lib.h>

#include <algorithm>
#include <utility>

namespace gpulab::codecs {
namespace {

void check(bool succeeded) {
    if (!succeeded)
        failInput({}, "cannot encode the image as GIF");
}

struct Area {
    int left = 0;
    int top = 0;
    int right = 1; ///< Past the end, as is `bottom`.
    int bottom = 1;
};

std::optional<Area> changedArea(const Data& image, const std::string& previous) {
    const int width = image.shape.width;
    const int height = image.shape.height;
    if (previous.empty())
        return Area{0, 0, width, height};
    Area area{width, height, 0, 0};
    std::size_t at = 0;
    for (int y = 0; y < height; ++y)
        for (int x = 0; x < width; ++x, at += sizeof(Rgb))
            if (std::memcmp(&image.bytes[at], &previous[at], sizeof(Rgb)) != 0)
                area = {std::min(area.left, x), std::min(area.top, y), std::max(area.right, x + 1), y + 1};
    return area.right > 0 ? std::optional(area) : std::nullopt;
}

} // namespace

void GifEncoder::Closer::operator()(GifFileType* gif) const {
    int ignored = 0;
    EGifCloseFile(gif, &ignored);
}

GifEncoder::GifEncoder(int width, int height, bool animated) : animated_(animated) {
    const auto append = [](GifFileType* gif, const GifByteType* data, int size) {
        static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(data), size);
        return size;
    };
    int error = 0;
    gif_.reset(EGifOpen(&bytes_, append, &error));
    GifFileType* gif = gif_.get();
    check(gif != nullptr);
    EGifSetGifVersion(gif, animated);
    check(EGifPutScreenDesc(gif, width, height, 8, 0, nullptr));
    constexpr std::string_view application = "NETSCAPE2.0";
    constexpr std::array<GifByteType, 3> loopForEver{1, 0, 0};
    if (animated)
        check(EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
              EGifPutExtensionBlock(gif, application.size(), application.data()) &&
              EGifPutExtensionBlock(gif, loopForEver.size(), loopForEver.data()) &&
              EGifPutExtensionTrailer(gif));
}

std::string GifEncoder::add(const Data& image, int hundredthsOfASecond) {
    GifFileType* gif = gif_.get();
    check(image.shape.width == gif->SWidth && image.shape.height == gif->SHeight);
    // A frame cannot be empty, so one that changes nothing is a single transparent pixel.
    const std::optional<Area> changed = changedArea(image, previous_);
    const Area area = changed.value_or(Area{});
    const int width = area.right - area.left;
    const int height = area.bottom - area.top;
    std::vector<Rgb> pixels(static_cast<std::size_t>(width) * height);
    for (std::size_t y = 0; y < static_cast<std::size_t>(height); ++y)
        std::memcpy(&pixels[y * width], image.at((area.top + y) * gif->SWidth + area.left),
                    width * sizeof(Rgb));
    IndexedImage indexed = quantise(pixels);

    if (animated_) {
        const GraphicsControlBlock control{DISPOSE_DO_NOT, false, hundredthsOfASecond,
                                           changed ? NO_TRANSPARENT_COLOR : 0};
        std::array<GifByteType, 4> extension{};
        EGifGCBToExtension(&control, extension.data());
        check(EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
        previous_ = image.bytes;
    }
    std::array<GifColorType, 256> palette{};
    std::ranges::transform(indexed.palette, palette.begin(), [](const Rgb& rgb) {
        return GifColorType{rgb[0], rgb[1], rgb[2]};
    });
    const int bits = GifBitSize(static_cast<int>(indexed.palette.size()));
    const ColorMapObject colours{1 << bits, bits, false, palette.data()};
    check(EGifPutImageDesc(gif, area.left, area.top, width, height, false, &colours) &&
          EGifPutLine(gif, indexed.indices.data(), static_cast<int>(indexed.indices.size())));
    return std::exchange(bytes_, {});
}

std::string GifEncoder::finish() {
    gif_.reset();
    return std::exchange(bytes_, {});
}

std::string encodeGif(const Data& image) {
    GifEncoder encoder(image.shape.width, image.shape.height, false);
    const std::string start = encoder.add(image, 0);
    return start + encoder.finish();
}

} // namespace gpulab::codecs
