#include "ui/panels/task_actions.h"

#include "worker/check_run.h"

namespace gpulab {
namespace {

/// The outcome shows in the lesson's pane and in the views, so neither may stay hidden.
void check(Shell& shell, Tutor& tutor, bool all) {
    all ? tutor.checkAll() : tutor.checkCurrent();
    shell.maximised = PaneId::None;
}

} // namespace

Menu taskMenu(Shell& shell, Tutor& tutor) {
    const std::size_t count = tutor.tasks().size();
    const std::size_t current = tutor.current();
    const auto hint = [&] {
        tutor.revealHint();
        if (shell.maximised != PaneId::Lesson)
            shell.maximised = PaneId::None;
    };
    const auto diff = [&] {
        tutor.showsDiff = !tutor.showsDiff;
        if (shell.maximised != PaneId::Editor)
            shell.maximised = PaneId::None;
    };
    std::optional<Comparison>& comparison = tutor.session().comparison;
    const TaskResult* result = count > 0 ? tutor.result(current) : nullptr;
    return {
        "Tasks",
        {{"Check this task", {Key::Enter, true}, [&] { check(shell, tutor, false); }, tutor.canCheck()},
         {"Check all tasks", {Key::Enter, true, true}, [&] { check(shell, tutor, true); }, tutor.canCheck()},
         {"Check as the author",
          {},
          [&] { tutor.checkAsAuthor(); },
          tutor.canCheck() && tutor.session().lesson().hasSolution},
         {"Cancel the check", {Key::Escape, false, true}, [&] { tutor.cancel(); }, tutor.run() != nullptr},
         {"Yours, expected and difference",
          {Key::F8, false, true},
          [&] { comparison ? comparison.reset() : tutor.showComparison(tutor.current()); },
          comparison || (result && result->evidence),
          comparison.has_value()},
         {},
         {"Show a hint", {Key::F1}, hint, tutor.hasMoreHints()},
         {"Go to the task's code",
          {Key::Enter, false, false, true},
          [&] { goToCode(shell, tutor); },
          count > 0 && !tutor.tasks()[current].place.file.empty()},
         {"Diff against the solution",
          {Key::F9, false, true},
          diff,
          tutor.session().lesson().hasSolution,
          tutor.showsDiff},
         {},
         {"Next task", {Key::PageDown, true}, [&] { stepTask(tutor, 1); }, count > 0},
         {"Previous task", {Key::PageUp, true}, [&] { stepTask(tutor, -1); }, count > 0},
         {tutor.showsTasks ? "Show the lesson's text" : "Show the tasks",
          {Key::F1, false, true},
          [&] { tutor.showsTasks = !tutor.showsTasks; },
          count > 0}}};
}

void stepTask(Tutor& tutor, int direction) {
    const int last = static_cast<int>(tutor.tasks().size()) - 1;
    // From the text, the next task is the one not yet seen.
    const bool arriving = direction > 0 && !tutor.showsTasks && tutor.current() == 0 && !tutor.hasBegun();
    if (last >= 0)
        tutor.select(std::clamp(static_cast<int>(tutor.current()) + (arriving ? 0 : direction), 0, last));
}

void goToCode(Shell& shell, Tutor& tutor) {
    if (const Location where = tutor.locationOf(tutor.current()); !where.file.empty())
        shell.jumpTo = where;
}

const char* checkTip(const Tutor& tutor) {
    return tutor.session().playback.held() ? "Run the lesson first (F5)"
                                           : "Run your code on the task's test inputs (Ctrl+Enter)";
}

void drawCheckButton(Shell& shell, Tutor& tutor) {
    const Theme& theme = shell.theme;
    if (tutor.tasks().empty())
        return;
    const bool roomy = ImGui::GetWindowWidth() >= theme.px(450);
    if (const CheckRun* run = tutor.run()) {
        const auto share = static_cast<float>(run->progress());
        if (flatButton(theme, Icon::Close, roomy ? "Checking…" : "##cancel", "Cancel the check (Shift+Esc)"))
            tutor.cancel();
        Box line = itemBox().cutBottom(theme.px(2));
        fill(line, theme.colours.border);
        fill(line.cutLeft(line.width() * share), theme.colours.accent);
        return;
    }
    ImGui::BeginDisabled(!tutor.canCheck());
    const std::string text = fmt::format("Check task {}", tutor.current() + 1);
    if (flatButton(theme, Icon::Check, roomy ? text : "##check", checkTip(tutor)))
        check(shell, tutor, false);
    ImGui::EndDisabled();
}

} // namespace gpulab
