#pragma once

#include "markdown/page_layout.h"

#include <functional>
#include <optional>

namespace gpulab {

/// Without a texture, the image's alternative text is shown.
struct MarkdownImage {
    ImTextureID texture{};
    ImVec2 size;
};

class MarkdownView {
public:
    /// Cheap when the text is unchanged.
    void setText(const std::string& markdown);
    /// Lays the text out to the current window's width. Returns the target of a link that was clicked.
    /// `image` is asked for every image on every frame, so it should keep what it loads.
    /// `tip` words the tooltip of the link under the pointer.
    std::optional<std::string> draw(Theme& theme,
                                    const std::function<MarkdownImage(const std::string& source)>& image,
                                    const std::function<std::string(const std::string& link)>& tip = {},
                                    float rightMargin = 0);

private:
    /// A figure that had to shrink opens at its own size on a click.
    void drawEnlarged(const Theme& theme, int pointed, const std::vector<ImTextureID>& textures,
                      const std::vector<ImVec2>& sizes);

    int enlarged_ = 0;
    std::string text_;
    markdown::Document document_;
    markdown::Page page_;
    /// Every number that the layout depended on; empty if there is no layout yet.
    std::vector<float> laidOutFor_;
};

} // namespace gpulab
