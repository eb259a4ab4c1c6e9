#pragma once

#include "ui/app.h"

namespace gpulab {

/// Runs the application's ImGui frames in the current GL context.
class Canvas {
public:
    Canvas();
    Canvas(const Canvas&) = delete;
    ~Canvas();

    /// Around a change of GL context. Pictures are made again as they are drawn.
    void leaveContext();
    void enterContext();

    /// Lays out a frame. True if it looks different from the last one that did.
    bool build(App& app, ImVec2 size, float scale);
    /// Draws that frame into the bound framebuffer.
    void render(const App& app) const;
    /// Builds and draws a frame off screen, and saves part of it.
    void capture(App& app, ImVec2 size, float scale, const Shot& shot);

private:
    bool inContext_ = false;
    double lastFrame_ = 0;
    std::uint64_t lastHash_ = 0;
};

} // namespace gpulab
