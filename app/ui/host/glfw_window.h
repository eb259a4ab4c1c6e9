#pragma once

#include "ui/host/input_queue.h"

#include <array>
#include <functional>
#include <map>
#include <optional>
#include <utility>

struct GLFWwindow;
struct GLFWcursor;

namespace gpulab {

/// The desktop window and its GL context. Sizes and positions are in framebuffer pixels.
class GlfwWindow {
public:
    /// `exact` takes the size in pixels; otherwise it grows with the monitor's scale, and fits the screen.
    GlfwWindow(std::array<int, 2> size, bool exact);
    GlfwWindow(const GlfwWindow&) = delete;
    ~GlfwWindow();

    /// Once there is an ImGui context.
    void connectClipboard(ImGuiIO& io);
    /// Collects events, waiting at most that long for the first.
    static void pollEvents(double seconds);
    /// Whether the window was uncovered or resized since the last call.
    bool takeDamage() { return std::exchange(damaged_, false); }
    bool takeCloseRequest();

    ImVec2 size() const;
    /// The size that it has when it does not fill the screen.
    ImVec2 normalSize() const { return normal_ ? normal_->pixels : size(); }
    float scale() const;
    /// False while minimised.
    bool visible() const;
    /// Brings it back if it is minimised.
    void restore();
    void setTitle(const std::string& title);
    /// On the monitor that holds the middle of the window.
    void setFullScreen(bool on);
    void setCursor(ImGuiMouseCursor cursor);
    void present();

    enum class Trouble { None, OutOfMemory, ContextLost };
    /// What the driver has had to report since the last call.
    static Trouble takeTrouble();
    /// Replaces the window, where it stands, by one with a new context. Throws if the driver gives none.
    void reopen();
    /// `last` is called if the display server goes away, from inside any call here. It must not return.
    static void whenDisplayIsLost(std::function<void()> last);

    InputQueue input;

private:
    struct Placement {
        int x, y, width, height;
        ImVec2 pixels;
    };

    Placement placement() const;
    /// False if the driver refuses.
    bool open(int width, int height);
    void connectInput();

    GLFWwindow* window_ = nullptr;
    std::map<ImGuiMouseCursor, GLFWcursor*> cursors_;
    ImGuiMouseCursor cursor_ = ImGuiMouseCursor_Arrow;
    std::string title_;
    std::optional<Placement> normal_; ///< While it fills the screen.
    bool damaged_ = true;
};

} // namespace gpulab
