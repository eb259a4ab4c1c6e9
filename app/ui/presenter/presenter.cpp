#include "ui/presenter/presenter.h"

#include "ui/panels/status_bar.h"
#include "ui/panels/task_actions.h"

namespace gpulab {
namespace {

/// A numbered disc for each task. Gives the one that was clicked.
std::optional<std::size_t> drawTaskDiscs(const Theme& theme, const Tutor& tutor) {
    std::optional<std::size_t> clicked;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (std::size_t task = 0; task < tutor.tasks().size(); ++task) {
        const std::string number = std::to_string(task + 1);
        if (ImGui::InvisibleButton(number.c_str(), {theme.px(22), ImGui::GetFrameHeight()}))
            clicked = task;
        tooltip(theme, tutor.tasks()[task].title);
        const ImVec2 centre = itemBox().centre();
        const bool passed = tutor.state(task) == TaskState::Passed;
        const bool current = task == tutor.current();
        if (current)
            list.AddCircleFilled(centre, theme.px(10), passed ? theme.colours.good : theme.colours.accent);
        else
            list.AddCircle(centre, theme.px(9), passed ? theme.colours.good : theme.colours.border, 0,
                           theme.px(1));
        drawText(theme.small, centre,
                 current  ? theme.colours.onAccent
                 : passed ? theme.colours.good
                          : theme.colours.dimText,
                 number, {0.5F, 0.5F});
        ImGui::SameLine(0, theme.px(1));
    }
    return clicked;
}

} // namespace

void Presenter::start(Shell& shell) {
    shell.presenting = true;
    shell.maximised = PaneId::None;
    typing = false;
}

void Presenter::stop(Shell& shell) {
    shell.presenting = false;
    shell.fullScreen = false;
    shell.maximised = PaneId::None;
}

void Presenter::step(Tutor& tutor, int direction) {
    stepTask(tutor, direction);
    typing = false;
}

void Presenter::takeKeys(Shell& shell, Tutor& tutor) {
    Document* document = tutor.session().documents.current();
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        typing = editor_ && editor_->contains(ImGui::GetMousePos());
    typing &= document && editor_;
    if (ImGui::GetIO().WantTextInput && !(document && document->editor().focused()))
        return;
    std::erase_if(shell.keys, [&](const KeyEvent& event) {
        const bool page = event.key == Key::PageDown || event.key == Key::PageUp;
        if (page && !event.shift && !event.alt && (event.ctrl || !typing)) {
            step(tutor, event.key == Key::PageDown ? 1 : -1);
        } else if (event == KeyEvent{Key::Escape} && !(typing && document->editor().assisting())) {
            // The editor still gets this one, and closes its find bar.
            if (std::exchange(typing, false))
                return false;
            stop(shell);
        } else if (event == KeyEvent{Key::Enter} && !typing && document && editor_) {
            typing = true;
            document->editor().focus();
        } else {
            return false;
        }
        return true;
    });
}

void Presenter::drawBar(Shell& shell, Settings& settings, Tutor& tutor, Box& box) {
    Theme& theme = shell.theme;
    LessonSession& session = tutor.session();
    Box bar = box.cutBottom(ImGui::GetFrameHeight() + theme.px(8));
    fill(bar, theme.colours.window);
    bar = bar.inset(theme.px(6), theme.px(4));
    const std::string way = typing ? "Leave (Ctrl+F5)" : "Leave (Esc)";
    {
        const Pane pane("presenter controls", bar.cutRight(textWidth(theme.small, way) + theme.px(62)),
                        {0, theme.px(1)});
        const FontScope font(theme.small);
        if (flatButton(theme, Icon::Options, "##panes", "Panes and size"))
            ImGui::OpenPopup("panes");
        if (beginPopupBelow("panes")) {
            drawActions(paneActions(shell, settings, session));
            ImGui::Separator();
            drawActions(screenActions(shell, settings.presenterZoom, Settings().presenterZoom));
            ImGui::EndPopup();
        }
        ImGui::SameLine();
        if (flatButton(theme, Icon::Close, way + "###leave"))
            stop(shell);
    }
    const Pane pane("presenter bar", bar);
    std::string caption = session.lesson().title;
    if (!tutor.tasks().empty()) {
        if (flatButton(theme, Icon::Left, "##previous", "Previous task (Page Up)"))
            step(tutor, -1);
        ImGui::SameLine(0, 0);
        if (const auto task = drawTaskDiscs(theme, tutor))
            tutor.select(*task);
        if (flatButton(theme, Icon::Right, "##next", "Next task (Page Down)"))
            step(tutor, 1);
        ImGui::SameLine();
        caption = tutor.tasks()[tutor.current()].title;
    }
    ImGui::AlignTextToFramePadding();
    if (session.request.solution) {
        label(theme.colours.warning, "Solution");
        ImGui::SameLine();
    }
    if (drawSlowActivity(theme, session))
        return;
    theme.needGlyphs(caption);
    shell.headerTitle(caption);
}

} // namespace gpulab
