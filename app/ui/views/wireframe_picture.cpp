#include "ui/views/wireframe_picture.h"

#include <algorithm>

namespace gpulab {

const Picture& WireframePicture::of(const Rows& rows, std::uint64_t version, int corners,
                                    std::size_t vertices, const Viewport& viewport, float lineWidth) {
    if (version != version_ || corners != mesh_.corners || vertices != vertices_)
        mesh_ = meshOf(rows, corners, vertices);
    else if (viewport == viewport_ && !picture_.dropped())
        return picture_;
    const Drawing drawing = drawMesh(mesh_, viewport, lineWidth);
    std::vector<Pixel> pixels(drawing.ink.size());
    std::ranges::transform(drawing.ink, pixels.begin(),
                           [](unsigned ink) { return pixel(255, 255, 255, ink); });
    picture_.upload(pixels.data(), viewport.width, viewport.height);
    drawn_ = drawing.primitives;
    version_ = version;
    vertices_ = vertices;
    viewport_ = viewport;
    return picture_;
}

} // namespace gpulab
