#pragma once

#include "base/platform/child_process.h"
#include "ui/navigator.h"

namespace gpulab {

/// Runs a CUDA program's host code, if the user agrees, and then opens its launches as a lesson.
class ProgramDialogue {
public:
    ProgramDialogue(Shell& shell, Navigator& navigator) : shell_(shell), navigator_(navigator) {}

    /// Whether a bare CUDA file is open, or what this dialogue recorded of one. A lesson never counts.
    bool canRun() const { return !openProgram().empty(); }
    void ask();
    bool isOpen() const { return stage_ != Stage::Closed; }
    /// True if there is something new to draw.
    bool poll();
    void draw();

private:
    enum class Stage { Closed, Asking, Running, Ended };

    std::string openProgram() const;
    std::string recordingFolder() const;
    std::string recordedLesson() const;
    void start();
    void showLaunches();

    Shell& shell_;
    Navigator& navigator_;
    Stage stage_ = Stage::Closed;
    std::string file_, output_;
    std::optional<platform::StartedProgram> program_;
    int status_ = 0;
};

} // namespace gpulab
