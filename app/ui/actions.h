#pragma once

#include "widgets/keys.h"

#include <functional>
#include <optional>
#include <string>

namespace gpulab {

/// A menu entry. With no label, a separator.
struct Action {
    std::string label;
    KeyEvent shortcut;
    std::function<void()> run;
    bool enabled = true;
    bool checked = false;
    bool ownShortcut = false; ///< Another widget handles the key; the menu only shows it.
    std::vector<Action> submenu;
    KeyEvent otherShortcut;
};

struct Menu {
    const char* name;
    std::vector<Action> actions;
};

constexpr KeyEvent withCtrl(char key, bool shift = false) {
    return {Key{key}, true, shift};
}
inline Action submenu(const char* label, std::vector<Action> actions, bool enabled = true) {
    return {.label = label, .enabled = enabled, .submenu = std::move(actions)};
}

/// An entry that flips the flag and shows it. Without a flag it is disabled.
inline Action toggle(const char* label, KeyEvent shortcut, bool* flag, bool enabled = true) {
    return {label, shortcut, [flag] { *flag = !*flag; }, flag && enabled, flag && *flag};
}

/// As "Ctrl+Shift+P".
std::string shortcutText(const KeyEvent& shortcut);
void drawActions(const std::vector<Action>& actions);
void drawMenus(const std::vector<Menu>& menus);
/// Runs the actions whose shortcuts are among the keys, and takes those keys out.
void runShortcuts(const std::vector<Menu>& menus, KeyEvents& keys);

} // namespace gpulab
