#include "ui/panels/lesson_panel.h"

#include "lesson/catalog.h"
#include "ui/panels/lesson_prose.h"
#include "ui/panels/params_panel.h"
#include "ui/panels/task_outcome.h"

namespace gpulab {
namespace {

constexpr const char* bareText =
    R"(This kernel has no lesson around it, so gpulab works from its declarations:

- each storage block or pointer argument becomes a buffer, and each image or sampler a texture;
- each uniform or value argument becomes a slider below;
- a fragment shader or a work graph draws to `RenderTarget`.

Edit it here or in any other editor. Drop an image or an array file on a view to use it as the input.)";

constexpr const char* noText =
    "This lesson has no text. Name a Markdown file under `\"text\"` in lesson.json to give it one.";

/// Takes the bottom of the box, but no more of it than the parameters fill.
void drawParamsBelow(Shell& shell, LessonSession& session, Box& box, float& textShare) {
    const Theme& theme = shell.theme;
    const float needed = paramsHeight(theme, session);
    if (needed == 0)
        return;
    const float before = std::max(textShare, 1 - (needed + theme.px(20)) / box.height());
    float share = before;
    Box params = box;
    box = split(theme, "text", params, Axis::Y, share);
    if (share != before)
        textShare = share;
    const Pane pane("params", params, {theme.px(12), theme.px(6)}, Pane::scrolling);
    drawParams(shell, session);
}

const Names tabNames{"Lesson", "Tasks"};

void drawTabs(const Theme& theme, Tutor& tutor) {
    int tab = tutor.showsTasks;
    if (segmented(theme, "tabs", tabNames, tab))
        tutor.showsTasks = tab != 0;
}

/// The two tabs, or with `tabs` off a plain title, and a mark for each task.
void drawTaskStrip(Shell& shell, Tutor& tutor, const Box& box, bool tabs) {
    const Theme& theme = shell.theme;
    drawRuleBelow(theme, box);
    const Pane pane("strip", box, {theme.px(8), theme.px(4)});
    tabs ? drawTabs(theme, tutor) : shell.headerTitle("Tasks");
    ImGui::SameLine();
    drawTaskMarks(theme, tutor);
}

} // namespace

void LessonPanel::draw(Shell& shell, Tutor& tutor, Box box, float& textShare) {
    Theme& theme = shell.theme;
    LessonSession& session = tutor.session();
    theme.needGlyphs(session.lesson().title);
    const bool hasTasks = !tutor.tasks().empty();
    const bool both = hasTasks && box.width() > theme.px(620);
    shell.header(box, PaneId::Lesson, [&] {
        if (hasTasks && !both && shell.presenting) {
            drawTabs(theme, tutor);
            ImGui::SameLine(0, theme.px(10));
        }
        shell.headerTitle(session.lesson().title);
    });
    if (both)
        drawText(shell, tutor, split(theme, "beside", box, Axis::X, besideTasksShare_));
    if (hasTasks && !shell.presenting)
        drawTaskStrip(shell, tutor, box.cutTop(ImGui::GetFrameHeight() + theme.px(9)), !both);
    const bool showsTasks = both || (hasTasks && tutor.showsTasks);
    // Large type or a low window leaves no room for a task and the parameters together.
    if (both || !showsTasks || (!shell.presenting && box.height() >= theme.px(440)))
        drawParamsBelow(shell, session, box, textShare);
    if (showsTasks)
        tasks_.draw(shell, tutor, box);
    else
        drawText(shell, tutor, box);
}

void LessonPanel::drawText(Shell& shell, Tutor& tutor, const Box& box) {
    const Theme& theme = shell.theme;
    const LessonInfo& lesson = tutor.session().lesson();
    // Long lines are hard to read, so a wide pane gets margins.
    const Pane pane("text", box, {std::max(theme.px(12), (box.width() - theme.px(720)) / 2), theme.px(10)},
                    Pane::scrolling);
    drawProse(shell, tutor, text_,
              isKernelFile(lesson.file)                       ? bareText
              : lesson.text.empty() && !lesson.passes.empty() ? noText
                                                              : lesson.text);
    if (!tutor.tasks().empty() && !tutor.nextOpenTask() && tutor.state(tutor.current()) > TaskState::Failed)
        drawNextLesson(shell, true);
}

} // namespace gpulab
