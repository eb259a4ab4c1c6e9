#include "ui/debug/cell_grid.h"

#include "model/thread_inspector.h"

#include <bit>

namespace gpulab {

void sectionTitle(const Theme& theme, const std::string& title, const std::string& remark) {
    label(theme.colours.text, title);
    ImGui::SameLine();
    label(theme.colours.dimText, elide(theme.small, remark, ImGui::GetContentRegionAvail().x));
}

void drawCellGrid(const Theme& theme, std::size_t count, ImVec2 least, std::optional<std::size_t> reveal,
                  const std::function<void(std::size_t, const Box&, bool)>& paint) {
    const float margin = textWidth(theme.smallMono, std::to_string(count)) + theme.px(6);
    const float width = std::max(1.0F, ImGui::GetContentRegionAvail().x - margin);
    const std::size_t columns = std::bit_floor(
        std::clamp<std::size_t>(static_cast<std::size_t>(width / least.x), 1, sim::modelLanes));
    const ImVec2 cell{static_cast<float>(static_cast<int>(width / columns)), least.y};
    const std::size_t rows = (count + columns - 1) / columns;
    const ImVec2 origin = ImGui::GetCursorScreenPos() + ImVec2(0, theme.px(2));
    const int wanted = reveal ? static_cast<int>(*reveal / columns) : -1;
    if (std::exchange(*ImGui::GetStateStorage()->GetIntRef(ImGui::GetID("revealed"), -1), wanted) != wanted &&
        reveal) {
        const float top = origin.y + cell.y * wanted - ImGui::GetWindowPos().y;
        if (top < 0 || top + cell.y > ImGui::GetWindowHeight())
            ImGui::SetScrollFromPosY(top);
    }
    ImGui::Dummy({margin + width, cell.y * rows + theme.px(4)});
    const bool hovered = ImGui::IsItemHovered();
    for (std::size_t row = 0; row < rows; ++row) {
        const ImVec2 start = origin + ImVec2(margin, cell.y * row);
        if (!ImGui::IsRectVisible(start, start + cell))
            continue;
        if (cell.y >= fontSize(theme.smallMono) || row % 2 == 0)
            drawText(theme.smallMono, start + ImVec2(-theme.px(6), cell.y / 2), theme.colours.dimText,
                     std::to_string(row * columns), {1, 0.5F});
        for (std::size_t column = 0; column < columns && row * columns + column < count; ++column) {
            const ImVec2 corner = start + ImVec2(cell.x * column, 0);
            const Box box{corner, corner + cell};
            paint(row * columns + column, {box.min, box.max - ImVec2(theme.px(1), theme.px(1))},
                  hovered && box.contains(ImGui::GetMousePos()));
        }
    }
}

Box belowTitle(const Theme& theme) {
    return {ImGui::GetCursorScreenPos(),
            ImGui::GetWindowPos() + ImGui::GetWindowSize() - ImVec2(theme.px(4), theme.px(2))};
}

ImVec2 cellSizeFor(const Theme& theme, std::size_t characters) {
    return {textWidth(theme.smallMono, "0") * std::clamp<std::size_t>(characters, 2, 24) + theme.px(4),
            fontSize(theme.smallMono) + theme.px(3)};
}

void drawCellText(const Theme& theme, const Box& box, ImU32 colour, const std::string& text) {
    drawText(theme.smallMono, {box.max.x - theme.px(2), box.centre().y}, colour,
             elide(theme.smallMono, text, box.width() - theme.px(2)), {1, 0.5F});
}

} // namespace gpulab
