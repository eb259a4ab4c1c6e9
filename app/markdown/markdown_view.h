#pragma once

#include "markdown/page_layout.h"

#include <functional>
#include <optional>

namespace gpulab {

/// Without a texture, the image's alternative text is shown.
struct MarkdownImage {
    ImTextureID texture = nullptr;
    ImVec2 size;
};

class MarkdownView {
public:
    /// Cheap when the text is unchanged.
    void setText(const std::string& markdown);
    /// Lays the text out to the current window's width. Returns the target of a link that was clicked.
    /// `image` is asked for every image on every frame, so it should keep what it loads.
    std::optional<std::string> draw(Theme& theme,
                                    const std::function<MarkdownImage(const std::string& source)>& image);

private:
    std::string text_;
    markdown::Document document_;
    markdown::Page page_;
    /// Every number that the layout depended on; empty if there is no layout yet.
    std::vector<float> laidOutFor_;
};

} // namespace gpulab
