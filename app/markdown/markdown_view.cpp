#include "markdown/markdown_view.h"

#include "widgets/lettering.h"

#include <cmath>

namespace gpulab {
namespace {

using markdown::Piece;

void requestGlyphs(Theme& theme, const markdown::Block& block) {
    for (const markdown::Span& span : block.spans)
        theme.needGlyphs(span.text);
    for (const markdown::Block& child : block.children)
        requestGlyphs(theme, child);
}

int linkAt(const Theme& theme, const markdown::Page& page, ImVec2 point) {
    const float slack = theme.px(2);
    for (const Piece& piece : page.pieces)
        if (piece.link >= 0 && point.x >= piece.min.x && point.x < piece.max.x &&
            point.y >= piece.min.y - slack && point.y < piece.max.y + slack)
            return piece.link;
    return -1;
}

/// Clear of the sentence being read: beside the text's window, or else in its far corner.
void placeLinkTip(const Theme& theme, float width) {
    const ImVec2 min = ImGui::GetWindowPos();
    const ImVec2 max = min + ImGui::GetWindowSize();
    const float y = ImGui::GetMousePos().y;
    const bool low = y > (min.y + max.y) / 2;
    if (max.x + width + theme.px(30) <= ImGui::GetIO().DisplaySize.x)
        ImGui::SetNextWindowPos({max.x + theme.px(4), y}, ImGuiCond_Always, {0, 0.5F});
    else
        ImGui::SetNextWindowPos({max.x, low ? min.y : max.y}, ImGuiCond_Always, {1, low ? 0.0F : 1.0F});
}

} // namespace

void MarkdownView::setText(const std::string& markdown) {
    if (markdown == text_)
        return;
    text_ = markdown;
    document_ = markdown::parse(text_);
    laidOutFor_.clear();
}

std::optional<std::string>
MarkdownView::draw(Theme& theme, const std::function<MarkdownImage(const std::string& source)>& image,
                   const std::function<std::string(const std::string& link)>& tip, float rightMargin) {
    // Longer lines than this are hard to read.
    const float available = ImGui::GetContentRegionAvail().x - rightMargin;
    const float width = std::floor(std::clamp(available, theme.px(60), theme.px(720)));
    std::vector<float> inputs{width, static_cast<float>(theme.fontBuilds())};
    std::vector<ImTextureID> textures;
    std::vector<ImVec2> sizes;
    for (const std::string& source : document_.images) {
        const MarkdownImage found = image ? image(source) : MarkdownImage{};
        textures.push_back(found.texture);
        sizes.push_back(found.texture ? found.size : ImVec2());
        inputs.insert(inputs.end(), {sizes.back().x, sizes.back().y});
    }
    if (inputs != laidOutFor_) {
        laidOutFor_ = inputs;
        requestGlyphs(theme, document_.root);
        page_ = markdown::layOut(document_, theme, width, sizes);
    }

    const ImVec2 origin =
        ImGui::GetCursorScreenPos() + ImVec2(std::floor(std::max(0.0F, available - width) / 2), 0);
    ImGui::Dummy({width, page_.height});
    const int hovered = ImGui::IsWindowHovered() ? linkAt(theme, page_, ImGui::GetMousePos() - origin) : -1;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    int pointedFigure = -1;
    for (const Piece& piece : page_.pieces) {
        const ImVec2 min = piece.min + origin;
        const ImVec2 max = piece.max + origin;
        if (max.y < list.GetClipRectMin().y || min.y > list.GetClipRectMax().y)
            continue;
        const ImU32 colour = theme.colours.*piece.colour;
        switch (piece.kind) {
        case Piece::Kind::Box: list.AddRectFilled(min, max, colour, theme.px(3)); break;
        case Piece::Kind::Line: list.AddRectFilled(min, max, colour); break;
        case Piece::Kind::Image:
            list.AddImage(textures[piece.image], min, max);
            if (hovered < 0 && ImGui::IsWindowHovered() && ImGui::IsMouseHoveringRect(min, max) &&
                max.x - min.x < theme.px(sizes[piece.image].x) - 1)
                pointedFigure = piece.image;
            break;
        case Piece::Kind::Text:
            list.AddText(theme.*piece.font, fontSize(theme.*piece.font), min, colour, piece.text.c_str());
            if (hovered >= 0 && piece.link == hovered)
                list.AddRectFilled({min.x, max.y - theme.px(1)}, max, colour);
            break;
        }
    }
    drawEnlarged(theme, pointedFigure, textures, sizes);
    if (hovered < 0)
        return std::nullopt;
    const std::string& target = document_.links[hovered];
    ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    const FontScope font(theme.small);
    const float tipWidth = theme.px(340);
    placeLinkTip(theme, tipWidth);
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(tipWidth);
    ImGui::TextUnformatted((tip ? tip(target) : target).c_str());
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
    return ImGui::IsMouseClicked(ImGuiMouseButton_Left) ? std::optional(target) : std::nullopt;
}

void MarkdownView::drawEnlarged(const Theme& theme, int pointed, const std::vector<ImTextureID>& textures,
                                const std::vector<ImVec2>& sizes) {
    ImGui::PushID(this);
    if (pointed >= 0)
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    const bool opening = pointed >= 0 && ImGui::IsMouseClicked(ImGuiMouseButton_Left);
    if (opening) {
        enlarged_ = pointed;
        ImGui::OpenPopup("figure");
    }
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos(screen * 0.5F, ImGuiCond_Always, {0.5F, 0.5F});
    if (ImGui::BeginPopup("figure")) {
        const bool exists = enlarged_ < static_cast<int>(textures.size()) && textures[enlarged_];
        if (exists) {
            const ImVec2 size = sizes[enlarged_];
            const float scale = std::min({theme.scale(), 0.9F * screen.x / size.x, 0.9F * screen.y / size.y});
            ImGui::Image(textures[enlarged_], size * scale);
        }
        if (!exists || (!opening && ImGui::IsMouseClicked(ImGuiMouseButton_Left)))
            ImGui::CloseCurrentPopup();
        ImGui::EndPopup();
    }
    ImGui::PopID();
}

} // namespace gpulab
