#include "ui/menus/menus.h"
#include "ui/panels/task_actions.h"

namespace gpulab {
namespace {

float menusWidth(const Theme& theme, const std::vector<Menu>& menus) {
    float width = theme.px(14);
    for (const Menu& menu : menus)
        width += textWidth(theme.body, menu.name) + 2 * ImGui::GetStyle().ItemSpacing.x;
    return width;
}

Menu foldedIntoOne(const std::vector<Menu>& menus) {
    Menu one{"Menu"};
    for (const Menu& menu : menus)
        one.actions.push_back(submenu(menu.name, menu.actions));
    return one;
}

void drawToolbar(Shell& shell, Navigator& navigator, Dialogues& dialogues, Presenter& presenter) {
    const Theme& theme = shell.theme;
    LessonSession* open = navigator.session();
    if (!open)
        return;
    const bool roomy = ImGui::GetWindowWidth() >= theme.px(820);
    const auto named = [&](const std::string& text) { return roomy ? text : "##" + text; };
    const auto gap = [&] { ImGui::SameLine(0, theme.px(roomy ? 16 : 6)); };
    const auto action = [&](Icon icon, const Action& entry, const char* text, const char* tip) {
        ImGui::BeginDisabled(!entry.enabled);
        if (flatButton(theme, icon, named(text), tip, entry.checked))
            entry.run();
        ImGui::EndDisabled();
        ImGui::SameLine(0, theme.px(2));
    };
    action(Icon::Grid, galleryAction(shell, navigator), "Lessons", "The lesson gallery (Ctrl+L)");
    if (navigator.showsGallery)
        return;
    gap();
    const Menu run = runMenu(shell, navigator, dialogues);
    const bool playing = open->lesson().continuous && !open->playback.paused && !open->playback.held();
    action(playing ? Icon::Pause : Icon::Play, run.actions[0], playing ? "Pause" : "Run",
           open->lesson().continuous
               ? "Run or pause (F5)"
               : "Run again (F5). This lesson runs by itself whenever something changes.");
    action(Icon::Step, run.actions[1], "Step", "One frame forward (F6)");
    action(Icon::Reset, run.actions[2], "Reset", "Back to frame 0 and the initial data (F7)");
    if (open->lesson().hasSolution || open->request.solution) {
        gap();
        int solution = open->request.solution;
        segmented(theme, "version", {"Mine", "Solution"}, solution);
        open->request.solution = solution != 0;
    }
    if (!navigator.lesson->tutor.tasks().empty()) {
        gap();
        drawCheckButton(shell, navigator.lesson->tutor);
    }

    const auto widthOf = [&](const char* text) {
        return ImGui::GetFrameHeight() + theme.px(2) +
               (roomy ? textWidth(theme.body, text) + theme.px(8) : 0);
    };
    alignRight(ImGui::GetFrameHeight() + widthOf("Present") + widthOf("Export") + theme.px(4));
    if (flatButton(theme, Icon::Search, "##palette", "Search commands, lessons, tasks and files (Ctrl+P)"))
        dialogues.palette.open();
    ImGui::SameLine(0, theme.px(2));
    action(Icon::Screen, presentAction(shell, navigator, presenter), "Present",
           "Large type and few panes, for a room (Ctrl+F5)");
    if (flatButton(theme, Icon::Camera, named("Export"), "Pictures, animations, data and handouts"))
        ImGui::OpenPopup("export");
    if (beginPopupBelow("export")) {
        drawActions(exportMenu(shell, navigator).actions);
        ImGui::EndPopup();
    }
}

} // namespace

void drawTopBar(Shell& shell, Navigator& navigator, Dialogues& dialogues, Presenter& presenter,
                std::vector<Menu> menus, Box& box) {
    const Theme& theme = shell.theme;
    Box bar = box.cutTop(ImGui::GetFrameHeight() + theme.px(10));
    fill(bar, theme.colours.window);
    bar = bar.inset(theme.px(4), theme.px(5));
    {
        // The toolbar needs so much for its icons alone.
        if (navigator.lesson && bar.width() - menusWidth(theme, menus) < theme.px(350))
            menus = {foldedIntoOne(menus)};
        const Pane pane("menus", bar.cutLeft(menusWidth(theme, menus)), {},
                        Pane::fixed | ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoBackground);
        if (ImGui::BeginMenuBar()) {
            drawMenus(menus);
            ImGui::EndMenuBar();
        }
    }
    const Pane pane("toolbar", bar);
    drawToolbar(shell, navigator, dialogues, presenter);
}

} // namespace gpulab
