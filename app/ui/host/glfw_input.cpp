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

/// A key's code for lessons, or 0. Keys go by position, so WASD is a cross on any layout.
int lessonKeyOf(int key) {
    constexpr std::pair<int, int> named[] = {
        {GLFW_KEY_BACKSPACE, 8},    {GLFW_KEY_TAB, 9},     {GLFW_KEY_ENTER, 13}, {GLFW_KEY_LEFT_SHIFT, 16},
        {GLFW_KEY_RIGHT_SHIFT, 16}, {GLFW_KEY_ESCAPE, 27}, {GLFW_KEY_SPACE, 32}, {GLFW_KEY_PAGE_UP, 33},
        {GLFW_KEY_PAGE_DOWN, 34},   {GLFW_KEY_END, 35},    {GLFW_KEY_HOME, 36},  {GLFW_KEY_LEFT, 37},
        {GLFW_KEY_UP, 38},          {GLFW_KEY_RIGHT, 39},  {GLFW_KEY_DOWN, 40},  {GLFW_KEY_INSERT, 45},
        {GLFW_KEY_DELETE, 46}};
    for (const auto& [theirs, ours] : named)
        if (key == theirs)
            return ours;
    return (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) || (key >= GLFW_KEY_A && key <= GLFW_KEY_Z) ? key : 0;
}

void onKey(GLFWwindow* window, int key, int scancode, int action, int modifiers) {
    const bool shortcut = (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT)) != 0;
    if (const int code = lessonKeyOf(key); code != 0 && action != GLFW_REPEAT)
        owner(window).input.push(
            {.kind = InputEvent::Kind::Hold, .button = code, .down = action == GLFW_PRESS && !shortcut});
    const int bit = key == GLFW_KEY_LEFT_CONTROL || key == GLFW_KEY_RIGHT_CONTROL ? GLFW_MOD_CONTROL
                    : key == GLFW_KEY_LEFT_SHIFT || key == GLFW_KEY_RIGHT_SHIFT   ? GLFW_MOD_SHIFT
                    : key == GLFW_KEY_LEFT_ALT                                    ? GLFW_MOD_ALT
                                                                                  : 0;
    // X11 reports the modifiers as they were before this key.
    // Windows reports AltGr as Ctrl and Alt, which must not outlast it.
    if (bit != 0 || key == GLFW_KEY_RIGHT_ALT)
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
        // Windows also types a space for Ctrl+Space.
        if (character != ' ' ||
            !(glfwGetKey(window, GLFW_KEY_LEFT_CONTROL) || glfwGetKey(window, GLFW_KEY_RIGHT_CONTROL)))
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
