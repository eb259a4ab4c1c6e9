#include "ui/app.h"
#include "ui/course/lesson_card.h"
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

} // namespace

void App::drawTopBar(Box& box) {
    const Theme& theme = shell.theme;
    Box bar = box.cutTop(ImGui::GetFrameHeight() + theme.px(10));
    fill(bar, theme.colours.window);
    bar = bar.inset(theme.px(4), theme.px(5));
    {
        std::vector<Menu> all = menus();
        // The toolbar needs so much for its icons alone.
        if (lesson_ && bar.width() - menusWidth(theme, all) < theme.px(350))
            all = {foldedIntoOne(all)};
        const Pane pane("menus", bar.cutLeft(menusWidth(theme, all)), {},
                        Pane::fixed | ImGuiWindowFlags_MenuBar | ImGuiWindowFlags_NoBackground);
        if (ImGui::BeginMenuBar()) {
            drawMenus(all);
            ImGui::EndMenuBar();
        }
    }
    const Pane pane("toolbar", bar);
    drawToolbar();
}

void App::drawToolbar() {
    const Theme& theme = shell.theme;
    Playground* open = playground();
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
    action(Icon::Grid, galleryAction(), "Lessons", "The lesson gallery (Ctrl+L)");
    if (showGallery_)
        return;
    gap();
    const Menu run = runMenu();
    const bool playing = open->lesson().continuous && !open->paused && !open->held();
    action(playing ? Icon::Pause : Icon::Play, run.actions[0], playing ? "Pause" : "Run",
           open->lesson().continuous
               ? "Run or pause (F5)"
               : "Run again (F5). This lesson runs by itself whenever something changes.");
    action(Icon::Step, run.actions[1], "Step", "One frame forward (F6)");
    action(Icon::Reset, run.actions[2], "Reset", "Back to frame 0 and the initial data (F7)");
    if (open->lesson().hasSolution) {
        gap();
        int solution = open->request.solution;
        segmented(theme, "version", {"Mine", "Solution"}, solution);
        open->request.solution = solution != 0;
    }
    if (!lesson_->tutor.tasks().empty()) {
        gap();
        drawCheckButton(shell, lesson_->tutor);
    }

    const auto widthOf = [&](const char* text) {
        return ImGui::GetFrameHeight() + theme.px(2) +
               (roomy ? textWidth(theme.body, text) + theme.px(8) : 0);
    };
    alignRight(ImGui::GetFrameHeight() + widthOf("Present") + widthOf("Export") + theme.px(4));
    if (flatButton(theme, Icon::Search, "##palette", "Search commands, lessons, tasks and files (Ctrl+P)"))
        palette_.open();
    ImGui::SameLine(0, theme.px(2));
    action(Icon::Screen, presentAction(), "Present", "Large type and few panes, for a room (Ctrl+F5)");
    if (flatButton(theme, Icon::Camera, named("Export"), "Pictures, animations, data and handouts"))
        ImGui::OpenPopup("export");
    if (beginPopupBelow("export")) {
        drawActions(exportMenu().actions);
        ImGui::EndPopup();
    }
}

std::vector<Command> App::paletteCommands() {
    std::vector<Command> commands;
    if (lesson_) {
        Tutor& tutor = lesson_->tutor;
        for (std::size_t task = 0; task < tutor.tasks().size(); ++task) {
            const auto select = [this, &tutor, task] {
                tutor.select(task);
                showGallery_ = false;
            };
            commands.push_back({fmt::format("Task {}", task + 1), tutor.tasks()[task].title,
                                tutor.state(task) == TaskState::Passed ? "passed" : "", select});
        }
        for (const std::string& file : playground()->lesson().files) {
            const std::string name = relativePath(file, folderOf(playground()->request.path));
            commands.push_back({"Open file", name.starts_with("..") ? fileNameOf(file) : name, "",
                                [this, file] { shell.jumpTo = {file}; }});
        }
    }
    for (Command& command : commandsOf(menus()))
        if (command.group != "Open recent" || !course_.indexOf(command.label))
            commands.push_back(std::move(command));
    for (std::size_t lesson = 0; lesson < course_.lessons().size(); ++lesson) {
        const CatalogEntry& entry = course_.lessons()[lesson];
        commands.push_back({fmt::format("Lesson {}", lesson + 1), entry.title,
                            describe(course_.standing(lesson)),
                            [this, &entry] { shell.openPath = entry.name; }});
    }
    return commands;
}

} // namespace gpulab
