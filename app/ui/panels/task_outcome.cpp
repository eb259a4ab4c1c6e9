#include "ui/panels/task_outcome.h"

namespace gpulab {
namespace {

/// ImGui would also break a line after the dot in a file's name.
std::string brokenAtSpaces(const std::string& text, float width) {
    std::string lines;
    for (const std::string& word : split(text, ' ')) {
        const std::string longer = lines.substr(lines.rfind('\n') + 1) + " " + word;
        lines += lines.empty() ? word : (textWidth(ImGui::GetFont(), longer) < width ? " " : "\n") + word;
    }
    return lines;
}

void paragraph(Theme& theme, ImU32 colour, const std::string& text, float rightMargin) {
    theme.needGlyphs(text);
    const float width = ImGui::GetContentRegionAvail().x - rightMargin;
    ImGui::PushTextWrapPos(ImGui::GetCursorPosX() + width + theme.px(4));
    label(colour, brokenAtSpaces(text, width));
    ImGui::PopTextWrapPos();
}

void note(Theme& theme, const std::string& text, float rightMargin) {
    const FontScope font(theme.small);
    paragraph(theme, theme.colours.dimText, text, rightMargin);
}

std::string sentence(std::string text) {
    if (!text.empty() && text[0] >= 'a' && text[0] <= 'z')
        text[0] = static_cast<char>(text[0] - 'a' + 'A');
    return text + ".";
}

bool forwardButton(Theme& theme, const std::string& text, float rightMargin) {
    theme.needGlyphs(text);
    const float room = ImGui::GetContentRegionAvail().x - rightMargin - 2 * ImGui::GetStyle().FramePadding.x;
    return primaryButton(theme, elide(theme.body, text, room).c_str());
}

void drawWayOn(Shell& shell, Tutor& tutor, float margin) {
    const bool tabbed = shell.maximised != PaneId::Lesson && !shell.presenting;
    Theme& theme = shell.theme;
    if (const std::optional<std::size_t> next = tutor.nextOpenTask()) {
        if (forwardButton(theme, "Next: " + tutor.tasks()[*next].title, margin))
            tutor.select(*next);
        if (tabbed && flatButton(theme, Icon::Left, "Back to the text"))
            tutor.showsTasks = false;
        return;
    }
    paragraph(theme, theme.colours.text,
              tutor.passedCount() == tutor.tasks().size() ? "That is every task of this lesson."
                                                          : "That is every task that can be checked here.",
              margin);
    // The text goes on after the last task.
    if (tabbed && forwardButton(theme, "Back to the text", margin))
        tutor.showsTasks = false;
    drawNextLesson(shell, !tabbed, margin);
}

std::string placeOf(const Location& where) {
    return fmt::format("line {} of {}", where.line, fileNameOf(where.file));
}

void drawLink(Shell& shell, const std::string& text, const Location& where, float margin) {
    const FontScope font(shell.theme.small);
    paragraph(shell.theme, shell.theme.colours.accent, text, margin);
    if (ImGui::IsItemHovered())
        ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
    if (ImGui::IsItemClicked())
        shell.jumpTo = where;
}

/// The first few errors, each a way to its line, and after a race its other access.
void drawErrors(Shell& shell, const TaskResult& result, float margin) {
    constexpr int most = 3;
    const bool findings = result.sanitizer && !result.sanitizer->findings.empty();
    int count = 0;
    for (const auto& [severity, where, message] : result.diagnostics) {
        if (severity == Severity::Error ? ++count > most : !findings || count != 1)
            continue;
        if (where.line == 0)
            continue;
        drawLink(shell,
                 severity != Severity::Error ? "The other access: " + placeOf(where)
                 : result.message.find(message) != std::string::npos
                     ? "Go to " + placeOf(where)
                     : fmt::format("{}:{}: {}", fileNameOf(where.file), where.line, message),
                 where, margin);
    }
}

/// A message often ends with the cause, so a long one is set small rather than run out of the pane.
void drawVerdict(Theme& theme, const std::string& message, float margin) {
    const float width = ImGui::GetContentRegionAvail().x - margin;
    const float height = ImGui::CalcTextSize(brokenAtSpaces(message, width).c_str()).y;
    const FontScope font(height > ImGui::GetWindowHeight() / 2 ? theme.small : theme.body);
    paragraph(theme, theme.colours.text, message, margin);
}

void drawPass(Shell& shell, Tutor& tutor, std::size_t task) {
    Theme& theme = shell.theme;
    const TaskResult* result = tutor.result(task);
    const bool passedNow = result && result->verdict == Verdict::Passed;
    const bool changed = tutor.state(task) == TaskState::Changed;
    const std::string title = changed ? "Passed before your last edit"
                              : passedNow && result->cases > 1
                                  ? fmt::format("Passed all {} cases", result->cases)
                                  : "Passed";
    drawCallout(theme, theme.colours.good, title, [&](float margin) {
        if (passedNow && result->speed)
            note(theme, sentence(toString(*result->speed)), margin);
        if (passedNow && !result->message.empty())
            note(theme, sentence(result->message), margin);
        if (changed)
            note(theme, "Check again to be sure that it still does.", margin);
        drawWayOn(shell, tutor, margin);
    });
}

void drawFailure(Shell& shell, Tutor& tutor, std::size_t task) {
    Theme& theme = shell.theme;
    const TaskResult& result = *tutor.result(task);
    constexpr std::size_t npos = std::string::npos;
    const bool failed = result.verdict == Verdict::Failed;
    const char* title = result.verdict == Verdict::NotChecked ? "Not checked on this machine"
                        : !failed                             ? "The check itself could not run"
                        : result.speed                        ? "Right, but not yet fast enough"
                                                              : "Not yet";
    drawCallout(theme, failed ? theme.colours.error : theme.colours.warning, title, [&](float margin) {
        // The finding comes first, and then the input that it was found with.
        const std::size_t colon = result.message.starts_with("with ") ? result.message.find(": ") : npos;
        const bool findings = result.sanitizer && !result.sanitizer->findings.empty();
        // A finding's location follows as a link.
        drawVerdict(theme,
                    findings && !result.diagnostics.empty()
                        ? sentence(result.diagnostics[0].message)
                        : result.message.substr(colon == npos ? 0 : colon + 2),
                    margin);
        drawErrors(shell, result, margin);
        if (result.speed && result.speed->where.line > 0)
            drawLink(shell, "Go to " + placeOf(result.speed->where), result.speed->where, margin);
        if (colon != npos)
            note(theme, "Checked " + result.message.substr(0, colon) + ".", margin);
        if (findings)
            note(theme, "Sanitize (Shift+F7) looks at the current frame, and lets you inspect the threads.",
                 margin);
        if (failed && result.casesPassed > 0 && result.casesPassed < result.cases)
            note(theme,
                 fmt::format("{} of {} cases passed before this one.", result.casesPassed, result.cases),
                 margin);
        if (tutor.editedSinceCheck(task))
            note(theme, "You have edited since. Check again.", margin);
        else if (failed && tutor.session().request.solution)
            note(theme, "This is about your files, not the solution that is shown.", margin);
        if (result.evidence && !tutor.session().comparison && ImGui::Button("Show the difference")) {
            tutor.showComparison(task);
            if (shell.maximised != PaneId::Views)
                shell.maximised = PaneId::None;
        }
        if (result.verdict == Verdict::NotChecked && tutor.state(task) == TaskState::Skipped)
            drawWayOn(shell, tutor, margin);
    });
}

} // namespace

void drawCallout(const Theme& theme, ImU32 colour, const std::string& title,
                 const std::function<void(float rightMargin)>& contents) {
    const float padding = theme.px(9);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    // The height is known only afterwards, and the tint must lie beneath.
    ImDrawListSplitter layers;
    ImDrawList* list = ImGui::GetWindowDrawList();
    layers.Split(list, 2);
    layers.SetCurrentChannel(list, 1);
    ImGui::Indent(padding);
    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + theme.px(7));
    {
        const FontScope font(theme.bold);
        wrapped(colour, title);
    }
    contents(padding);
    ImGui::Unindent(padding);
    ImGui::Dummy({0, theme.px(3)});
    const Box box{corner, {corner.x + width, ImGui::GetItemRectMax().y}};
    layers.SetCurrentChannel(list, 0);
    fill(box, faded(colour, 0.11F), theme.px(6));
    layers.Merge(list);
}

void drawNextLesson(Shell& shell, bool primary, float rightMargin) {
    if (shell.followingLesson.empty())
        return;
    Theme& theme = shell.theme;
    const std::string text = "Next lesson: " + shell.followingLesson;
    theme.needGlyphs(text);
    const float room = ImGui::GetContentRegionAvail().x - rightMargin - 2 * ImGui::GetStyle().FramePadding.x;
    shell.nextLesson |= primary ? forwardButton(theme, text, rightMargin)
                                : ImGui::Button(elide(theme.body, text, room).c_str());
}

void drawOutcome(Shell& shell, Tutor& tutor, std::size_t task) {
    const TaskResult* result = tutor.result(task);
    if (tutor.run())
        return;
    if (result && result->verdict != Verdict::Passed)
        drawFailure(shell, tutor, task);
    if (!result && tutor.state(task) == TaskState::Skipped)
        drawCallout(
            shell.theme, shell.theme.colours.warning, "Not checked on this machine", [&](float margin) {
                note(shell.theme, "The last check could not run on this machine. Press Check to try again.",
                     margin);
                drawWayOn(shell, tutor, margin);
            });
    if (tutor.state(task) >= TaskState::Passed)
        drawPass(shell, tutor, task);
}

} // namespace gpulab
