#pragma once

#include "editor/syntax.h"
#include "markdown/document.h"

namespace gpulab::markdown {

// Fonts and colours are named, not copied, so that a page outlives a change of theme.
using FontRole = ImFont* Theme::*;

struct Piece {
    enum class Kind { Text, Box, Line, Image };
    Kind kind = Kind::Text;
    ImVec2 min, max;
    ColourRole colour = &Palette::text;
    FontRole font = &Theme::body;
    std::string text;
    int link = -1, image = -1;
};

/// Pieces in drawing order, placed from the page's top left corner.
struct Page {
    std::vector<Piece> pieces;
    float height = 0;
};

/// `imageSizes` has an entry for each of the document's images, which is zero if the image is missing.
Page layOut(const Document& document, const Theme& theme, float width, const std::vector<ImVec2>& imageSizes);

} // namespace gpulab::markdown
