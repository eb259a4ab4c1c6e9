#include "ui/panels/task_list.h"

#include "ui/panels/lesson_prose.h"
#include "ui/panels/task_actions.h"
#include "ui/panels/task_outcome.h"
#include "worker/check_run.h"

#include <cmath>

namespace gpulab {
namespace {

const char* stateText(TaskState state) {
    switch (state) {
    case TaskState::Failed: return "Failed its last check";
    case TaskState::Skipped: return "Could not be checked here";
    case TaskState::Passed: return "Passed";
    case TaskState::Changed: return "Passed, and its file has changed since";
    case TaskState::Open: break;
    }
    return "Not checked yet";
}

/// States differ in shape as well as in colour.
void drawMark(const Theme& theme, const Tutor& tutor, std::size_t task, ImVec2 centre, float radius) {
    const Palette& colours = theme.colours;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const TaskState state = tutor.state(task);
    const float stroke = theme.px(10) / 8;
    const auto ring = [&](ImU32 colour) { list.AddCircle(centre, radius - stroke / 2, colour, 24, stroke); };
    const auto number = [&](ImU32 colour) {
        drawText(theme.small, centre, colour, std::to_string(task + 1), {0.5F, 0.5F});
    };
    const bool running = tutor.run() && tutor.run()->currentTask() == tutor.tasks()[task].id;
    if (running) {
        list.AddCircleFilled(centre, radius, colours.accent, 24);
        number(colours.onAccent);
    } else if (state == TaskState::Passed || state == TaskState::Failed) {
        const bool passed = state == TaskState::Passed;
        list.AddCircleFilled(centre, radius, passed ? colours.good : colours.error, 24);
        drawIcon(passed ? Icon::Check : Icon::Close, centre, radius * 1.2F, colours.panel);
    } else if (state == TaskState::Changed) {
        ring(colours.good);
        drawIcon(Icon::Check, centre, radius * 1.1F, colours.good);
    } else if (state == TaskState::Skipped) {
        ring(colours.warning);
        list.AddLine(centre - ImVec2(radius / 2, 0), centre + ImVec2(radius / 2, 0), colours.warning, stroke);
    } else {
        ring(task == tutor.current() ? colours.accent : faded(colours.dimText, 0.6F));
        number(task == tutor.current() ? colours.accent : colours.dimText);
    }
}

void drawRow(Theme& theme, Tutor& tutor, std::size_t task, bool current) {
    const std::string& title = tutor.tasks()[task].title;
    theme.needGlyphs(title);
    ImFont* font = current ? theme.bold : theme.body;
    const float width = std::max(ImGui::GetContentRegionAvail().x, theme.px(60));
    const float room = width - theme.px(36);
    const float height = font->CalcTextSizeA(fontSize(font), FLT_MAX, room, title.c_str()).y + theme.px(10);
    if (ImGui::InvisibleButton(tutor.tasks()[task].id.c_str(), {width, height}))
        tutor.select(task);
    const Box box = itemBox();
    if (current || ImGui::IsItemHovered())
        fill(box, current ? theme.colours.raised : theme.colours.hover, theme.px(5));
    tooltip(theme, stateText(tutor.state(task)));
    drawMark(theme, tutor, task, box.min + ImVec2(theme.px(15), theme.px(5) + std::round(fontSize(font) / 2)),
             theme.px(9));
    const bool behind = !current && tutor.state(task) >= TaskState::Passed;
    ImGui::GetWindowDrawList()->AddText(font, fontSize(font), box.min + ImVec2(theme.px(31), theme.px(5)),
                                        behind ? theme.colours.dimText : theme.colours.text, title.c_str(),
                                        nullptr, room);
}

void drawProgress(const Theme& theme, Tutor& tutor) {
    const CheckRun& run = *tutor.run();
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const float cancelWidth = textWidth(theme.body, "Cancel") + theme.px(24);
    ImGui::Dummy({ImGui::GetContentRegionAvail().x - cancelWidth, ImGui::GetFrameHeight()});
    Box bar{start, ImGui::GetItemRectMax()};
    fill(bar, theme.colours.raised, theme.px(4));
    fill(Box(bar).cutLeft(std::max(theme.px(8), bar.width() * static_cast<float>(run.progress()))),
         faded(theme.colours.accent, 0.4F), theme.px(4));
    drawText(theme.small, bar.centre(), theme.colours.text,
             elide(theme.small, "Checking: " + run.currentStep(), bar.width()), {0.5F, 0.5F});
    ImGui::SameLine();
    if (flatButton(theme, Icon::None, "Cancel"))
        tutor.cancel();
}

void drawButtons(Shell& shell, Tutor& tutor) {
    const Theme& theme = shell.theme;
    const std::size_t task = tutor.current();
    const TaskInfo& info = tutor.tasks()[task];
    const bool roomy = ImGui::GetWindowWidth() >= theme.px(228);
    ImGui::BeginDisabled(!tutor.canCheck());
    if (tutor.state(task) == TaskState::Passed ? ImGui::Button("Check") : primaryButton(theme, "Check"))
        tutor.checkCurrent();
    tooltip(theme, checkTip(tutor));
    ImGui::EndDisabled();
    if (!info.hints.empty()) {
        ImGui::SameLine(0, theme.px(4));
        ImGui::BeginDisabled(!tutor.hasMoreHints());
        if (flatButton(
                theme, Icon::Hint, roomy ? "Hint" : "##hint",
                tutor.hasMoreHints()
                    ? fmt::format("Show hint {} of {} (F1)", tutor.hintsShown(task) + 1, info.hints.size())
                    : "There are no more hints. Shift+F9 compares with the solution."))
            tutor.revealHint();
        ImGui::EndDisabled();
    }
    if (!info.place.file.empty()) {
        ImGui::SameLine(0, 0);
        if (flatButton(theme, Icon::File, roomy ? "Code" : "##code",
                       fmt::format("Go to the task's place in {} (Alt+Enter)", fileNameOf(info.place.file))))
            goToCode(shell, tutor);
    }
    alignRight(ImGui::GetFrameHeight());
    if (flatButton(theme, Icon::Down, "##more", "Check all, compare with the solution, and more"))
        ImGui::OpenPopup("more");
    if (beginPopupBelow("more")) {
        drawActions(taskMenu(shell, tutor).actions);
        ImGui::EndPopup();
    }
}

/// Scrolls as little as shows the span, or if it is too tall its top.
void scrollToShow(ImVec2 span, float margin) {
    const float least = span.y + margin - ImGui::GetWindowHeight();
    ImGui::SetScrollY(std::min(std::max(ImGui::GetScrollY(), least), span.x - margin));
}

} // namespace

void drawTaskMarks(const Theme& theme, Tutor& tutor) {
    const std::size_t count = tutor.tasks().size();
    const float pitch = std::min(theme.px(22), std::floor(ImGui::GetContentRegionAvail().x / count));
    if (pitch < theme.px(16)) {
        const std::string text = fmt::format("{} of {}", tutor.passedCount(), count);
        if (textWidth(theme.body, text) > ImGui::GetContentRegionAvail().x)
            return;
        alignRight(textWidth(theme.body, text));
        ImGui::AlignTextToFramePadding();
        label(theme.colours.dimText, text);
        return tooltip(theme, "Tasks passed");
    }
    alignRight(pitch * count);
    for (std::size_t task = 0; task < count; ++task) {
        if (ImGui::InvisibleButton(tutor.tasks()[task].id.c_str(), {pitch, ImGui::GetFrameHeight()}))
            tutor.select(task);
        tooltip(theme, tutor.tasks()[task].title + "\n" + stateText(tutor.state(task)));
        drawMark(theme, tutor, task, itemBox().centre(), std::min(theme.px(9), pitch / 2 - theme.px(1)));
        ImGui::SameLine(0, 0);
    }
}

void TaskList::draw(Shell& shell, Tutor& tutor, Box box) {
    Theme& theme = shell.theme;
    const Box buttons = box.cutBottom(ImGui::GetFrameHeight() + theme.px(13));
    {
        const Pane pane("tasks", box, {theme.px(8), theme.px(8)}, Pane::scrolling);
        if (const std::optional<ImVec2> span = std::exchange(reveal_, std::nullopt))
            scrollToShow(*span, theme.px(8));
        const std::size_t current = tutor.current();
        for (std::size_t task = 0; task < tutor.tasks().size(); ++task) {
            if (task == current) {
                drawCurrent(shell, tutor, task);
            } else if (!shell.presenting) {
                drawRow(theme, tutor, task, false);
                ImGui::SetCursorPosY(ImGui::GetCursorPosY() - theme.px(4));
            }
        }
    }
    fill({buttons.min, {buttons.max.x, buttons.min.y + theme.px(1)}}, theme.colours.border);
    const Pane pane("buttons", buttons, {theme.px(8), theme.px(7)});
    tutor.run() ? drawProgress(theme, tutor) : drawButtons(shell, tutor);
}

void TaskList::drawCurrent(Shell& shell, Tutor& tutor, std::size_t task) {
    Theme& theme = shell.theme;
    const TaskInfo& info = tutor.tasks()[task];
    const std::size_t hints = tutor.hintsShown(task);
    const bool newTask = std::exchange(task_, info.id) != info.id;
    const bool newHint = std::exchange(hintsShown_, hints) != hints;
    const bool newResult = std::exchange(checking_, tutor.run() != nullptr) && !tutor.run();

    const float top = ImGui::GetCursorPosY();
    drawRow(theme, tutor, task, true);
    ImGui::Indent(theme.px(4));
    drawProse(shell, tutor, goal_, info.goal, theme.px(4));
    ImGui::Unindent(theme.px(4));
    hints_.resize(hints);
    for (std::size_t i = 0; i < hints; ++i) {
        const float start = ImGui::GetCursorPosY();
        drawCallout(theme, theme.colours.builtIn, fmt::format("Hint {} of {}", i + 1, info.hints.size()),
                    [&](float margin) { drawProse(shell, tutor, hints_[i], info.hints[i], margin); });
        if (newHint)
            reveal_ = {start, ImGui::GetCursorPosY()};
    }
    const float start = ImGui::GetCursorPosY();
    drawOutcome(shell, tutor, task);
    if (newResult)
        reveal_ = {start, ImGui::GetCursorPosY()};
    else if (newTask)
        reveal_ = {top, ImGui::GetCursorPosY()};
    ImGui::Dummy({0, theme.px(1)});
}

} // namespace gpulab
