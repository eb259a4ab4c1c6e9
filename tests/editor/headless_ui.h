#pragma once

#include "widgets/theme.h"

#include <functional>

namespace gpulab {

/// An ImGui context with the real theme and a clipboard, which draws nowhere.
class HeadlessUi {
public:
    HeadlessUi() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        compat::setUp(io);
        io.IniFilename = nullptr;
        io.DisplaySize = {1280, 720};
        theme.update(true, 1);
    }
    ~HeadlessUi() { ImGui::DestroyContext(); }
    HeadlessUi(const HeadlessUi&) = delete;
    HeadlessUi& operator=(const HeadlessUi&) = delete;

    /// Draws into a window at the top left corner. Another window lies to its right.
    void frame(ImVec2 size, const std::function<void()>& draw) {
        theme.update(true, 1);
        ImGui::NewFrame();
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
        for (const bool main : {true, false}) {
            ImGui::SetNextWindowPos({main ? 0 : size.x, 0});
            ImGui::SetNextWindowSize(size);
            ImGui::Begin(main ? "main" : "other", nullptr,
                         ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove |
                             ImGuiWindowFlags_NoFocusOnAppearing);
            if (main)
                draw();
            ImGui::End();
        }
        ImGui::PopStyleVar();
        ImGui::Render();
    }

    /// How many vertices of the last frame have this colour.
    static int verticesOf(ImU32 colour) {
        int count = 0;
        const ImDrawData& data = *ImGui::GetDrawData();
        for (int i = 0; i < data.CmdListsCount; ++i)
            for (const ImDrawVert& vertex : data.CmdLists[i]->VtxBuffer)
                count += vertex.col == colour ? 1 : 0;
        return count;
    }

    Theme theme;
};

} // namespace gpulab
