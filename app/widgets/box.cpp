#include "widgets/box.h"

#include "widgets/imgui_compat.h"

#include <cmath>

namespace gpulab {

void fill(const Box& box, ImU32 colour, float rounding) {
    ImGui::GetWindowDrawList()->AddRectFilled(box.min, box.max, colour, rounding);
}

Pane::Pane(const char* id, const Box& box, ImVec2 padding, ImGuiWindowFlags flags) {
    ImGui::SetCursorScreenPos(box.min);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    compat::beginPaddedChild(id, {std::max(box.width(), 1.0F), std::max(box.height(), 1.0F)}, flags);
    ImGui::PopStyleVar();
}

Pane::~Pane() {
    compat::endChild();
}

Box split(const Theme& theme, const char* id, Box& rest, Axis axis, float& share) {
    const bool across = axis == Axis::X;
    const float start = across ? rest.min.x : rest.min.y;
    const float length = across ? rest.width() : rest.height();
    const float least = std::min(theme.px(across ? 150 : 64), length / 3);
    const float size = std::round(std::clamp(share * length, least, std::max(least, length - least)));
    const Box first = across ? rest.cutLeft(size) : rest.cutTop(size);
    const Box bar = across ? rest.cutLeft(theme.px(5)) : rest.cutTop(theme.px(5));
    if (bar.empty())
        return first;

    ImGui::SetCursorScreenPos(bar.min);
    ImGui::InvisibleButton(id, bar.size());
    const bool held = ImGui::IsItemHovered() || ImGui::IsItemActive();
    if (held)
        ImGui::SetMouseCursor(across ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1))
        share = std::clamp(((across ? ImGui::GetMousePos().x : ImGui::GetMousePos().y) - start) / length,
                           0.05F, 0.95F);
    fill(bar, held ? theme.colours.accent : theme.colours.window);
    return first;
}

} // namespace gpulab
