#include "ui/actions.h"

#include "base/text.h"

#include <imgui.h>

namespace gpulab {

std::string shortcutText(const KeyEvent& shortcut) {
    if (shortcut.key == Key::None)
        return "";
    static const Names named =
        split("Esc Enter Tab Backspace Insert Delete Right Left Down Up PgUp PgDn Home End", ' ');
    const int code = static_cast<int>(shortcut.key);
    const std::string key = shortcut.key >= Key::F1 ? fmt::format("F{}", code - static_cast<int>(Key::F1) + 1)
                            : shortcut.key >= Key::Escape ? named.at(code - static_cast<int>(Key::Escape))
                            : code == ' '                 ? "Space"
                                                          : std::string(1, static_cast<char>(code));
    return fmt::format("{}{}{}{}", shortcut.ctrl ? "Ctrl+" : "", shortcut.alt ? "Alt+" : "",
                       shortcut.shift ? "Shift+" : "", key);
}

namespace {

bool runShortcut(const std::vector<Action>& actions, const KeyEvent& key) {
    return std::any_of(actions.begin(), actions.end(), [&](const Action& action) {
        if (!action.enabled || action.ownShortcut || (action.shortcut != key && action.otherShortcut != key))
            return action.enabled && runShortcut(action.submenu, key);
        action.run();
        return true;
    });
}

} // namespace

void drawActions(const std::vector<Action>& actions) {
    for (const Action& action : actions) {
        if (action.label.empty()) {
            ImGui::Separator();
        } else if (action.run) {
            // ImGui leaves hardly any space between the longest label and its keys.
            if (ImGui::MenuItem((action.label + "    ").c_str(), shortcutText(action.shortcut).c_str(),
                                action.checked, action.enabled))
                action.run();
        } else if (ImGui::BeginMenu(action.label.c_str(), action.enabled && !action.submenu.empty())) {
            drawActions(action.submenu);
            ImGui::EndMenu();
        }
    }
}

void drawMenus(const std::vector<Menu>& menus) {
    for (const Menu& menu : menus)
        if (ImGui::BeginMenu(menu.name)) {
            drawActions(menu.actions);
            ImGui::EndMenu();
        }
}

void runShortcuts(const std::vector<Menu>& menus, KeyEvents& keys) {
    std::erase_if(keys, [&](const KeyEvent& key) {
        return key.key != Key::None && std::any_of(menus.begin(), menus.end(), [&](const Menu& menu) {
                   return runShortcut(menu.actions, key);
               });
    });
}

} // namespace gpulab
