#pragma once

#include "widgets/theme.h"

#include <algorithm>
#include <utility>

namespace gpulab {

inline ImVec2 operator+(ImVec2 a, ImVec2 b) {
    return {a.x + b.x, a.y + b.y};
}
inline ImVec2 operator-(ImVec2 a, ImVec2 b) {
    return {a.x - b.x, a.y - b.y};
}
inline ImVec2 operator*(ImVec2 a, float factor) {
    return {a.x * factor, a.y * factor};
}

/// A rectangle of the window, in pixels. The `cut` functions take a strip off it and return the strip.
struct Box {
    ImVec2 min;
    ImVec2 max;

    float width() const { return max.x - min.x; }
    float height() const { return max.y - min.y; }
    ImVec2 size() const { return max - min; }
    ImVec2 centre() const { return (min + max) * 0.5F; }
    bool empty() const { return width() < 1 || height() < 1; }
    bool contains(ImVec2 point) const {
        return point.x >= min.x && point.y >= min.y && point.x < max.x && point.y < max.y;
    }
    Box inset(float x, float y) const { return {min + ImVec2(x, y), max - ImVec2(x, y)}; }
    Box within(const Box& other) const {
        return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y)},
                {std::min(max.x, other.max.x), std::min(max.y, other.max.y)}};
    }

    Box cutTop(float size) {
        return {{min.x, std::exchange(min.y, std::min(max.y, min.y + size))}, {max.x, min.y}};
    }
    Box cutLeft(float size) {
        return {{std::exchange(min.x, std::min(max.x, min.x + size)), min.y}, {min.x, max.y}};
    }
    Box cutBottom(float size) {
        const float bottom = std::exchange(max.y, std::max(min.y, max.y - size));
        return {{min.x, max.y}, {max.x, bottom}};
    }
    Box cutRight(float size) {
        const float right = std::exchange(max.x, std::max(min.x, max.x - size));
        return {{max.x, min.y}, {right, max.y}};
    }
};

/// Of the item before it.
inline Box itemBox() {
    return {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()};
}

void fill(const Box& box, ImU32 colour, float rounding = 0);

/// An ImGui child window that fills a box, for as long as this lives.
class Pane {
public:
    Pane(const char* id, const Box& box, ImVec2 padding = {}, ImGuiWindowFlags flags = fixed);
    Pane(const Pane&) = delete;
    ~Pane();

    static constexpr ImGuiWindowFlags fixed =
        ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse;
    static constexpr ImGuiWindowFlags scrolling = 0;
};

enum class Axis { X, Y };

/// Cuts the first `share` off `rest`, with a bar after it that the user can drag.
Box split(const Theme& theme, const char* id, Box& rest, Axis axis, float& share);

} // namespace gpulab
