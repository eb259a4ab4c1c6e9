#include "ui/host/glfw_window.h"

#include "base/clock.h"
#include "base/diagnostic.h"
#include "base/platform/platform.h"
#include "base/text.h"
#include "device/gl/debug.h"
#include "device/gl/display.h"
#include "ui/host/window_icon.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

#include <thread>

namespace gpulab {
namespace {

std::string lastGlfwError() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "no detail";
}

GLFWmonitor* monitorAt(int x, int y) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; ++i) {
        int left = 0;
        int top = 0;
        glfwGetMonitorPos(monitors[i], &left, &top);
        const GLFWvidmode* mode = glfwGetVideoMode(monitors[i]);
        if (mode && x >= left && y >= top && x < left + mode->width && y < top + mode->height)
            return monitors[i];
    }
    return glfwGetPrimaryMonitor();
}

} // namespace

GlfwWindow::GlfwWindow(std::array<int, 2> size, bool exact) {
#ifdef GLFW_PLATFORM
    // GLFW 3.4 tries Wayland first, and libwayland complains on stderr where there is none.
    if (platform::environment("WAYLAND_DISPLAY").empty() && !platform::environment("DISPLAY").empty() &&
        glfwPlatformSupported(GLFW_PLATFORM_X11))
        glfwInitHint(GLFW_PLATFORM, GLFW_PLATFORM_X11);
#endif
    if (!glfwInit())
        failDevice(fmt::format("there is no display to open a window on ({}). Without one, use 'gpulab run' "
                               "or 'gpulab screenshot'",
                               lastGlfwError()));
    if (GLFWmonitor* monitor = glfwGetPrimaryMonitor(); monitor && !exact) {
        float scale = 1;
        std::array<int, 2> screen{};
        glfwGetMonitorContentScale(monitor, &scale, nullptr);
        glfwGetMonitorWorkarea(monitor, nullptr, nullptr, screen.data(), &screen[1]);
        for (std::size_t axis = 0; axis < 2; ++axis)
            size[axis] = std::clamp(
                size[axis], 1, std::max(static_cast<int>(static_cast<float>(screen[axis]) / scale), 400));
    }
    // On X11 and Windows this enlarges the window. Wayland does that by itself.
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !exact);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    // A lecturer turns to the other screen while this one fills the projector.
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gpulab");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "gpulab");
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "gpulab");
#endif
    glfwWindowHint(GLFW_OPENGL_DEBUG_CONTEXT, gl::debugging());
    if (!open(size[0], size[1])) {
        const std::string cause = lastGlfwError();
        glfwTerminate();
        failDevice(fmt::format("the display's driver does not offer OpenGL 3.3 ({}). {}", cause,
                               gl::driverAdvice()));
    }
    cursors_ = {{ImGuiMouseCursor_TextInput, glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)},
                {ImGuiMouseCursor_ResizeEW, glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR)},
                {ImGuiMouseCursor_ResizeNS, glfwCreateStandardCursor(GLFW_VRESIZE_CURSOR)},
                {ImGuiMouseCursor_Hand, glfwCreateStandardCursor(GLFW_HAND_CURSOR)}};
}

bool GlfwWindow::open(int width, int height) {
    // Only a robust context is told when the GPU is reset.
    for (const int robustness : {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS}) {
        glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, robustness);
        if (!window_)
            window_ = glfwCreateWindow(width, height, "gpulab", nullptr, nullptr);
    }
    if (!window_)
        return false;
    setWindowIcon(window_);
    glfwMakeContextCurrent(window_);
    gladLoadGL(glfwGetProcAddress);
    gl::listenToDriver();
    glfwSwapInterval(1);
    connectInput();
    return true;
}

GlfwWindow::Trouble GlfwWindow::takeTrouble() {
    const GLenum error = glGetError();
    if (error == GL_CONTEXT_LOST || (glGetGraphicsResetStatus && glGetGraphicsResetStatus() != GL_NO_ERROR))
        return Trouble::ContextLost;
    return error == GL_OUT_OF_MEMORY ? Trouble::OutOfMemory : Trouble::None;
}

void GlfwWindow::reopen() {
    const Placement bounds = std::exchange(normal_, std::nullopt).value_or(placement());
    // No context can be made while the reset lasts.
    constexpr double patienceSeconds = 5;
    const double end = now() + patienceSeconds;
    GLFWwindow* old = std::exchange(window_, nullptr);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_FALSE);
    while (!open(bounds.width, bounds.height)) {
        if (now() > end)
            failDevice(fmt::format("the window's graphics device was lost, and did not come back ({})",
                                   lastGlfwError()));
        std::this_thread::sleep_for(std::chrono::milliseconds(250));
    }
    glfwDestroyWindow(old);
    glfwSetWindowPos(window_, bounds.x, bounds.y);
    title_.clear();
    cursor_ = ImGuiMouseCursor_Arrow;
    damaged_ = true;
}

void GlfwWindow::whenDisplayIsLost(std::function<void()> last) {
    static std::function<void()> current;
    current = std::move(last);
    // Xlib ends the process once its handler returns, and GLFW has no way to set one.
    using Handler = int (*)(void* display);
    const Handler handler = [](void*) {
        current();
        return 0;
    };
    if (void* set = platform::libraryFunction(platform::Library::X11, "XSetIOErrorHandler"))
        reinterpret_cast<Handler (*)(Handler)>(set)(current ? handler : nullptr);
}

GlfwWindow::~GlfwWindow() {
    glfwTerminate();
}

void GlfwWindow::pollEvents(double seconds) {
    seconds > 0 ? glfwWaitEventsTimeout(seconds) : glfwPollEvents();
}

bool GlfwWindow::takeCloseRequest() {
    const bool requested = glfwWindowShouldClose(window_);
    glfwSetWindowShouldClose(window_, GLFW_FALSE);
    return requested;
}

ImVec2 GlfwWindow::size() const {
    int width = 0;
    int height = 0;
    glfwGetFramebufferSize(window_, &width, &height);
    return {static_cast<float>(width), static_cast<float>(height)};
}

float GlfwWindow::scale() const {
    float scale = 1;
    glfwGetWindowContentScale(window_, &scale, nullptr);
    return scale > 0 ? scale : 1;
}

bool GlfwWindow::visible() const {
    return !glfwGetWindowAttrib(window_, GLFW_ICONIFIED) && size().x >= 1 && size().y >= 1;
}

void GlfwWindow::restore() {
    if (glfwGetWindowAttrib(window_, GLFW_ICONIFIED))
        glfwRestoreWindow(window_);
}

GlfwWindow::Placement GlfwWindow::placement() const {
    Placement bounds{.pixels = size()};
    glfwGetWindowPos(window_, &bounds.x, &bounds.y);
    glfwGetWindowSize(window_, &bounds.width, &bounds.height);
    return bounds;
}

void GlfwWindow::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title)
        glfwSetWindowTitle(window_, title.c_str());
}

void GlfwWindow::setFullScreen(bool on) {
    if (on == normal_.has_value())
        return;
    if (const std::optional<Placement> back = std::exchange(normal_, std::nullopt))
        return glfwSetWindowMonitor(window_, nullptr, back->x, back->y, back->width, back->height, 0);
    const Placement& bounds = normal_.emplace(placement());
    GLFWmonitor* monitor = monitorAt(bounds.x + bounds.width / 2, bounds.y + bounds.height / 2);
    if (const GLFWvidmode* mode = monitor ? glfwGetVideoMode(monitor) : nullptr)
        glfwSetWindowMonitor(window_, monitor, 0, 0, mode->width, mode->height, mode->refreshRate);
}

void GlfwWindow::setCursor(ImGuiMouseCursor cursor) {
    if (std::exchange(cursor_, cursor) != cursor)
        glfwSetCursor(window_, cursors_[cursor]);
}

void GlfwWindow::present() {
    glfwSwapBuffers(window_);
}

} // namespace gpulab
