#pragma once

#include <vector>

namespace gpulab {

/// Letters and digits are their upper-case ASCII codes, and punctuation its own, as in `Key{'/'}`.
/// The named values are GLFW's.
enum class Key {
    None = 0,
    Escape = 256,
    Enter,
    Tab,
    Backspace,
    Insert,
    Delete,
    Right,
    Left,
    Down,
    Up,
    PageUp,
    PageDown,
    Home,
    End,
    F1 = 290,
    F2,
    F3,
    F4,
    F5,
    F6,
    F7,
    F8,
    F9,
    F10,
    F11,
    F12,
};

/// A key press or repeat, or else a typed character.
struct KeyEvent {
    Key key = Key::None;
    bool ctrl = false;
    bool shift = false;
    bool alt = false;
    char32_t character = 0;
    bool operator==(const KeyEvent&) const = default;
};

/// One frame's events, in order. ImGui 1.86 keeps only each key's state, and so loses fast typing.
using KeyEvents = std::vector<KeyEvent>;

} // namespace gpulab
