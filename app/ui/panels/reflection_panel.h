#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// What each stage of a pass takes and gives. It follows the file in the editor.
class ReflectionPanel {
public:
    void draw(Shell& shell, LessonSession& session, Document& document, Box box);

    bool shown = false;

private:
    void follow(const LessonInfo& lesson, const Location& cursor);
    void drawHeader(const Shell& shell, const LessonInfo& lesson, bool stale, const Box& box);

    std::string pass_;
    std::optional<std::size_t> stage_; ///< The one that the editor is in.
    Location cursor_;
    bool reveals_ = false;
};

} // namespace gpulab
