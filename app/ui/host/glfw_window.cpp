#include "ui/host/glfw_window.h"

#include "base/diagnostic.h"
#include "base/text.h"
#include "runtime/request.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

namespace gpulab {
namespace {

std::string lastGlfwError() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description ? description : "no detail";
}

GlfwWindow& owner(GLFWwindow* window) {
    return *static_cast<GlfwWindow*>(glfwGetWindowUserPointer(window));
}

KeyEvent withModifiers(int modifiers, Key key = Key::None) {
    return {key, (modifiers & GLFW_MOD_CONTROL) != 0, (modifiers & GLFW_MOD_SHIFT) != 0,
            (modifiers & GLFW_MOD_ALT) != 0};
}

/// GLFW names keys by their place on a US keyboard; shortcuts go by the letter that is printed on them.
Key keyOf(int key, int scancode) {
    if (key == GLFW_KEY_KP_ENTER)
        return Key::Enter;
    if (key >= GLFW_KEY_ESCAPE)
        return key <= GLFW_KEY_END || (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) ? Key{key} : Key::None;
    const char* name = glfwGetKeyName(key, scancode);
    const bool digit = key >= GLFW_KEY_0 && key <= GLFW_KEY_9;
    if (name && !digit && name[0] > ' ' && name[0] <= '~' && name[1] == '\0')
        return Key{std::toupper(name[0])};
    return key > 0 ? Key{key} : Key::None;
}

/// The keys that a lesson can read. They go by place, so WASD is a cross on any layout.
constexpr std::pair<int, Button> lessonKeys[] = {
    {GLFW_KEY_SPACE, Button::Space}, {GLFW_KEY_UP, Button::Up},       {GLFW_KEY_LEFT, Button::Left},
    {GLFW_KEY_DOWN, Button::Down},   {GLFW_KEY_RIGHT, Button::Right}, {GLFW_KEY_W, Button::W},
    {GLFW_KEY_A, Button::A},         {GLFW_KEY_S, Button::S},         {GLFW_KEY_D, Button::D}};

void onKey(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    const bool shortcut = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) != 0;
    for (const auto& [code, button] : lessonKeys)
        if (key == code && action != GLFW_REPEAT)
            owner(window).input.push({.kind = InputEvent::Kind::Hold,
                                      .button = static_cast<int>(button),
                                      .down = action == GLFW_PRESS && !shortcut});
    const int bit = key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL ? GLFW_MOD_CONTROL
                    : key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT   ? GLFW_MOD_SHIFT
                    : key == GLFW_KEY_LEFT_ALT                                    ? GLFW_MOD_ALT
                                                                                  : 0;
    // X11 reports the modifiers as they were before this key.
    if (bit != 0)
        owner(window).input.push(
            {InputEvent::Kind::Modifiers,
             withModifiers(action == GLFW_RELEASE ? modifiers & ~bit : modifiers | bit)});
    else if (action != GLFW_RELEASE && keyOf(key, scancode) != Key::None)
        owner(window).input.push({InputEvent::Kind::Key, withModifiers(modifiers, keyOf(key, scancode))});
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

ImVec2 toPixels(GLFWwindow* window, double x, double y) {
    int width = 0;
    glfwGetWindowSize(window, &width, nullptr);
    const double ratio = width > 0 ? owner(window).size().x / width : 1;
    return {static_cast<float>(x * ratio), static_cast<float>(y * ratio)};
}

} // namespace

GlfwWindow::GlfwWindow(std::array<int, 2> size, bool exact) {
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
            size[axis] = std::clamp(static_cast<int>(static_cast<float>(size[axis]) * scale), 1,
                                    std::max(screen[axis], 400));
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    // A lecturer turns to the other screen while this one fills the projector.
    glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "gpulab");
    window_ = glfwCreateWindow(size[0], size[1], "gpulab", nullptr, nullptr);
    if (!window_) {
        const std::string cause = lastGlfwError();
        glfwTerminate();
        failDevice(fmt::format("the display's driver does not offer OpenGL 4.5 ({}). Update it, or use "
                               "Mesa's software renderer: "
                               "LIBGL_ALWAYS_SOFTWARE=1 gpulab --device software",
                               cause));
    }
    glfwMakeContextCurrent(window_);
    gladLoadGL(glfwGetProcAddress);
    glfwSwapInterval(1);
    cursors_ = {{ImGuiMouseCursor_TextInput, glfwCreateStandardCursor(GLFW_IBEAM_CURSOR)},
                {ImGuiMouseCursor_ResizeEW, glfwCreateStandardCursor(GLFW_HRESIZE_CURSOR)},
                {ImGuiMouseCursor_ResizeNS, glfwCreateStandardCursor(GLFW_VRESIZE_CURSOR)},
                {ImGuiMouseCursor_Hand, glfwCreateStandardCursor(GLFW_HAND_CURSOR)}};
    connectInput();
}

GlfwWindow::~GlfwWindow() {
    glfwTerminate();
}

void GlfwWindow::connectInput() {
    using Kind = InputEvent::Kind;
    glfwSetWindowUserPointer(window_, this);
    glfwSetKeyCallback(window_, onKey);
    glfwSetCharCallback(window_, [](GLFWwindow* window, unsigned character) {
        owner(window).input.push({Kind::Key, {.character = character}});
    });
    glfwSetCursorPosCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner(window).input.push({Kind::Move, {}, toPixels(window, x, y)});
    });
    glfwSetCursorEnterCallback(window_, [](GLFWwindow* window, int entered) {
        if (!entered && !ImGui::IsAnyMouseDown())
            owner(window).input.push({Kind::Move, {}, {-FLT_MAX, -FLT_MAX}});
    });
    glfwSetMouseButtonCallback(window_, [](GLFWwindow* window, int button, int action, int modifiers) {
        if (button < ImGuiMouseButton_COUNT)
            owner(window).input.push(
                {Kind::Button, withModifiers(modifiers), {}, button, action == GLFW_PRESS});
    });
    glfwSetScrollCallback(window_, [](GLFWwindow* window, double x, double y) {
        owner(window).input.push({Kind::Wheel, {}, {static_cast<float>(x), static_cast<float>(y)}});
    });
    glfwSetDropCallback(window_, [](GLFWwindow* window, int count, const char** paths) {
        double x = 0;
        double y = 0;
        glfwGetCursorPos(window, &x, &y);
        for (int i = 0; i < count; ++i)
            owner(window).input.push(
                {.kind = Kind::Drop, .position = toPixels(window, x, y), .path = paths[i]});
    });
    glfwSetWindowRefreshCallback(window_, [](GLFWwindow* window) { owner(window).damaged_ = true; });
    glfwSetFramebufferSizeCallback(window_,
                                   [](GLFWwindow* window, int, int) { owner(window).damaged_ = true; });
}

void GlfwWindow::connectClipboard(ImGuiIO& io) {
    io.SetClipboardTextFn = [](void*, const char* text) { glfwSetClipboardString(nullptr, text); };
    io.GetClipboardTextFn = [](void*) {
        const char* text = glfwGetClipboardString(nullptr);
        return text ? text : "";
    };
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

void GlfwWindow::setTitle(const std::string& title) {
    if (std::exchange(title_, title) != title)
        glfwSetWindowTitle(window_, title.c_str());
}

void GlfwWindow::setFullScreen(bool on) {
    if (on == normal_.has_value())
        return;
    if (const std::optional<Placement> back = std::exchange(normal_, std::nullopt))
        return glfwSetWindowMonitor(window_, nullptr, back->x, back->y, back->width, back->height, 0);
    Placement& place = normal_.emplace(Placement{.pixels = size()});
    glfwGetWindowPos(window_, &place.x, &place.y);
    glfwGetWindowSize(window_, &place.width, &place.height);
    GLFWmonitor* monitor = monitorAt(place.x + place.width / 2, place.y + place.height / 2);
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
