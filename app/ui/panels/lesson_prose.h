#pragma once

#include "markdown/markdown_view.h"
#include "model/tutor.h"
#include "ui/shell.h"

namespace gpulab {

/// Draws a lesson's Markdown with its figures, and follows a link that is clicked.
void drawProse(Shell& shell, Tutor& tutor, MarkdownView& view, const std::string& markdown,
               float rightMargin = 0);

} // namespace gpulab
