#include "runtime/request.h"
#include "ui/host/glfw_window.h"

#include <glad/gl.h>

#include <GLFW/glfw3.h>

namespace gpulab {
namespace {

GlfwWindow& owner(GLFWwindow* window) {
    return *static_cast<GlfwWindow*>(glfwGetWindowUserPointer(window));
}

KeyEvent withModifiers(int modifiers, Key key = Key::None) {
    return {key, (modifiers & GLFW_MOD_CONTROL) != 0, (modifiers & GLFW_MOD_SHIFT) != 0,
            (modifiers & GLFW_MOD_ALT) != 0};
}

/// GLFW names keys by their position on a US keyboard; shortcuts go by the letter that is printed on them.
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

/// The keys that a lesson can read. They go by position, so WASD is a cross on any layout.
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

ImVec2 toPixels(GLFWwindow* window, double x, double y) {
    int width = 0;
    glfwGetWindowSize(window, &width, nullptr);
    const double ratio = width > 0 ? owner(window).size().x / width : 1;
    return {static_cast<float>(x * ratio), static_cast<float>(y * ratio)};
}

} // namespace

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

} // namespace gpulab
