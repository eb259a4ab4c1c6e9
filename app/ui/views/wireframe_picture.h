#pragma once

#include "ui/picture.h"
#include "view/wireframe.h"

namespace gpulab {

/// Outlines in white, drawn anew only when the vertices or the viewport change.
class WireframePicture {
public:
    const Picture& of(const Rows& rows, std::uint64_t version, int corners, std::size_t vertices,
                      const Viewport& viewport, float lineWidth);
    const Mesh& mesh() const { return mesh_; }
    /// How many of the mesh's primitives the picture has.
    std::size_t drawn() const { return drawn_; }

private:
    Picture picture_;
    Mesh mesh_;
    std::size_t drawn_ = 0;
    std::uint64_t version_ = 0;
    std::size_t vertices_ = 0;
    Viewport viewport_;
};

} // namespace gpulab
