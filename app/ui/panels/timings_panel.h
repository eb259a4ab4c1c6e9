#pragma once

#include "model/lesson_session.h"
#include "ui/shell.h"

namespace gpulab {

/// Per-pass bars, with history, traffic, the change since the last edit, and a recorded GPU's times.
class TimingsPanel {
public:
    void draw(Shell& shell, const LessonSession& session, Box box);

private:
    std::map<std::string, bool> expanded_;
};

} // namespace gpulab
