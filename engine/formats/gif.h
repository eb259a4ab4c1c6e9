#pragma once

#include "base/data.h"

#include <memory>

struct GifFileType;

namespace gpulab::codecs {

/// Makes a GIF piece by piece, and holds no more than one frame. Each call gives the next bytes of the file.
class GifEncoder {
public:
    /// An animated GIF loops for ever.
    GifEncoder(int width, int height, bool animated);
    GifEncoder(const GifEncoder&) = delete;

    /// Takes RGB Unorm8 of the GIF's size. Each frame has its own palette, so up to 256 colours are exact.
    std::string add(const Data& image, int hundredthsOfASecond);
    std::string finish();

private:
    struct Closer {
        void operator()(GifFileType* gif) const;
    };

    bool animated_;
    std::string bytes_;
    std::string previous_;
    std::unique_ptr<GifFileType, Closer> gif_;
};

} // namespace gpulab::codecs
