#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// The GLSL that the HLSL at the cursor became. It follows the cursor, and cannot be edited.
class GeneratedPanel {
public:
    static bool appliesTo(const LessonSession& session, const Document& document);
    void draw(Shell& shell, const LessonSession& session, Document& document, Box box);

    bool shown = false;

private:
    void follow(const LessonSession& session, const Location& cursor);
    void drawHeader(const Shell& shell, const Box& box);

    TextBuffer buffer_;
    Highlighter highlighter_{TextLanguage::Glsl};
    TextView view_;
    std::string name_;
    std::vector<TextSelection> marked_;
    Location cursor_;
    std::uint64_t loads_ = 0;
};

} // namespace gpulab
