#pragma once

#include "markdown/page_layout.h"

namespace gpulab::markdown {

struct TextStyle {
    FontRole font = &Theme::body;
    ColourRole colour = &Palette::text;
    Align align = Align::Left;
};

struct FlowedText {
    /// Placed from (0, 0).
    std::vector<Piece> pieces;
    ImVec2 size;
    /// Below this width a word has to be cut.
    float widestWord = 0;
};

/// Not rounded, so that the widths of a line's parts add up.
float exactWidth(ImFont* font, std::string_view text);
float lineHeight(const Theme& theme, FontRole font);

/// Wraps spans at spaces, on shared baselines. A word too long for a line is cut.
FlowedText flowText(const std::vector<Span>& spans, const TextStyle& style, const Theme& theme, float width,
                    const std::vector<ImVec2>& imageSizes);
/// Colours code and wraps it, hanging the rest of a long line under its indentation.
FlowedText flowCode(std::string_view code, TextLanguage language, const Theme& theme, float width);

} // namespace gpulab::markdown
