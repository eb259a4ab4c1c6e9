#include "widgets/icons.h"

#include "widgets/box.h"

namespace gpulab {

void drawIcon(ImDrawList& list, Icon icon, ImVec2 centre, float size, ImU32 colour) {
    const auto at = [&](float x, float y) { return centre + ImVec2(x, y) * (size / 2); };
    const float stroke = std::max(1.0F, size / 9);
    const auto path = [&](std::initializer_list<ImVec2> points, bool closed = false) {
        for (const ImVec2 point : points)
            list.PathLineTo(at(point.x, point.y));
        list.PathStroke(colour, closed ? ImDrawFlags_Closed : 0, stroke);
    };
    switch (icon) {
    case Icon::None: break;
    case Icon::Play: list.AddTriangleFilled(at(-0.6F, -0.85F), at(0.85F, 0), at(-0.6F, 0.85F), colour); break;
    case Icon::Pause:
        list.AddRectFilled(at(-0.65F, -0.8F), at(-0.15F, 0.8F), colour);
        list.AddRectFilled(at(0.2F, -0.8F), at(0.7F, 0.8F), colour);
        break;
    case Icon::Step:
        list.AddTriangleFilled(at(-0.8F, -0.8F), at(0.35F, 0), at(-0.8F, 0.8F), colour);
        list.AddRectFilled(at(0.45F, -0.8F), at(0.8F, 0.8F), colour);
        break;
    case Icon::Reset:
        list.PathArcTo(centre, size * 0.38F, -2.3F, 2.7F, 16);
        list.PathStroke(colour, 0, stroke);
        list.AddTriangleFilled(at(-0.9F, -1), at(-0.1F, -0.2F), at(-0.9F, -0.2F), colour);
        break;
    case Icon::Close: path({{-0.6F, -0.6F}, {0.6F, 0.6F}}), path({{0.6F, -0.6F}, {-0.6F, 0.6F}}); break;
    case Icon::Expand:
        path({{0.1F, -0.7F}, {0.7F, -0.7F}, {0.7F, -0.1F}}),
            path({{-0.1F, 0.7F}, {-0.7F, 0.7F}, {-0.7F, 0.1F}});
        break;
    case Icon::Shrink:
        path({{0.2F, -0.8F}, {0.2F, -0.2F}, {0.8F, -0.2F}}),
            path({{-0.2F, 0.8F}, {-0.2F, 0.2F}, {-0.8F, 0.2F}});
        break;
    case Icon::Options:
        for (const float side : {-0.45F, 0.45F}) {
            path({{-0.9F, side}, {0.9F, side}});
            list.AddCircleFilled(at(side * 0.8F, side), size * 0.18F, colour);
        }
        break;
    case Icon::Plus: path({{-0.7F, 0}, {0.7F, 0}}), path({{0, -0.7F}, {0, 0.7F}}); break;
    case Icon::Camera:
        path({{-1, -0.5F},
              {-0.5F, -0.5F},
              {-0.3F, -0.8F},
              {0.3F, -0.8F},
              {0.5F, -0.5F},
              {1, -0.5F},
              {1, 0.8F},
              {-1, 0.8F}},
             true);
        list.AddCircle(at(0, 0.1F), size * 0.2F, colour, 12, stroke);
        break;
    case Icon::Grid:
        for (const float y : {-0.85F, 0.15F})
            for (const float x : {-0.85F, 0.15F})
                list.AddRectFilled(at(x, y), at(x + 0.7F, y + 0.7F), colour);
        break;
    case Icon::Down: path({{-0.55F, -0.25F}, {0, 0.3F}, {0.55F, -0.25F}}); break;
    case Icon::Right: path({{-0.25F, -0.55F}, {0.3F, 0}, {-0.25F, 0.55F}}); break;
    case Icon::Left: path({{0.25F, -0.55F}, {-0.3F, 0}, {0.25F, 0.55F}}); break;
    case Icon::Shuffle:
        for (const float side : {-0.55F, 0.55F}) {
            path({{-1, side}, {-0.5F, side}, {0.2F, -side}, {0.6F, -side}});
            list.AddTriangleFilled(at(0.55F, -side - 0.42F), at(1.15F, -side), at(0.55F, -side + 0.42F),
                                   colour);
        }
        break;
    case Icon::Folder:
        path({{-1, -0.75F}, {-0.3F, -0.75F}, {0, -0.4F}, {1, -0.4F}, {1, 0.75F}, {-1, 0.75F}}, true);
        break;
    case Icon::File:
        path({{-0.65F, -0.9F}, {0.2F, -0.9F}, {0.65F, -0.4F}, {0.65F, 0.9F}, {-0.65F, 0.9F}}, true);
        break;
    case Icon::Check: path({{-0.75F, 0.05F}, {-0.25F, 0.55F}, {0.75F, -0.55F}}); break;
    case Icon::Screen:
        path({{-1, -0.85F}, {1, -0.85F}, {1, 0.4F}, {-1, 0.4F}}, true);
        path({{-0.5F, 0.95F}, {0, 0.4F}, {0.5F, 0.95F}});
        break;
    case Icon::Search:
        list.AddCircle(at(-0.15F, -0.15F), size * 0.34F, colour, 16, stroke);
        path({{0.3F, 0.3F}, {0.85F, 0.85F}});
        break;
    case Icon::Hint:
        list.AddCircle(at(0, -0.3F), size * 0.33F, colour, 16, stroke);
        path({{-0.3F, 0.55F}, {0.3F, 0.55F}}), path({{-0.2F, 0.9F}, {0.2F, 0.9F}});
        break;
    }
}

} // namespace gpulab
