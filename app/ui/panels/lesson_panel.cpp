#include "ui/panels/lesson_panel.h"

#include "lesson/catalog.h"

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

void follow(Shell& shell, const LessonInfo& lesson, const std::string& link) {
    if (const std::string file = joinPath(lesson.textFolder, link); isFile(file)) {
        shell.jumpTo = {file};
    } else if (namesShippedLesson(link)) {
        shell.openPath = link;
    } else {
        ImGui::SetClipboardText(link.c_str());
        shell.notify("Copied the link " + link);
    }
}

} // namespace

void LessonPanel::draw(Shell& shell, Playground& playground, Box box, float& textShare) {
    Theme& theme = shell.theme;
    const LessonInfo& lesson = playground.lesson();
    theme.needGlyphs(lesson.title);
    shell.header(box, PaneId::Lesson, [&] { shell.headerTitle(lesson.title); });
    const bool hasParams = !lesson.params.empty() || !playground.request.inputs.empty();
    Box textBox = hasParams ? split(theme, "text", box, Axis::Y, textShare) : box;
    {
        // Long lines are hard to read, so a wide pane gets margins.
        const Pane pane("text", textBox,
                        {std::max(theme.px(12), (textBox.width() - theme.px(720)) / 2), theme.px(10)},
                        Pane::scrolling);
        text_.setText(isKernelFile(lesson.file)                       ? bareText
                      : lesson.text.empty() && !lesson.passes.empty() ? noText
                                                                      : lesson.text);
        const auto image = [&](const std::string& source) {
            const Picture& picture = shell.pictures.get(joinPath(lesson.textFolder, source));
            return MarkdownImage{picture.id(), picture.size()};
        };
        if (const std::optional<std::string> link = text_.draw(theme, image))
            follow(shell, lesson, *link);
    }
    if (hasParams) {
        const Pane pane("params", box, {theme.px(12), theme.px(6)}, Pane::scrolling);
        drawParams(shell, playground);
    }
}

} // namespace gpulab
