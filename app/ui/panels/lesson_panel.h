#pragma once

#include "markdown/markdown_view.h"
#include "ui/model/playground.h"
#include "ui/shell.h"

namespace gpulab {

/// The lesson's text, and its parameters below.
class LessonPanel {
public:
    void draw(Shell& shell, Playground& playground, Box box, float& textShare);

private:
    MarkdownView text_;
};

void drawParams(Shell& shell, Playground& playground);

} // namespace gpulab
