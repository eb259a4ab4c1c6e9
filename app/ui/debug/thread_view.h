#pragma once

#include "model/thread_inspector.h"
#include "ui/shell.h"

namespace gpulab {

/// A thread's variables at one step, with its group's other threads and shared memory beside them.
class ThreadView {
public:
    void draw(Shell& shell, ThreadInspector& inspector, Box box);

private:
    void drawVariables(Shell& shell, const ThreadInspector& inspector);
    void drawVariable(Theme& theme, const ThreadInspector& inspector, std::uint32_t variable);
    void drawThreads(const Theme& theme, ThreadInspector& inspector);

    std::string watched_; ///< The variable that is shown for every thread.
    float share_ = 0.42F;
};

} // namespace gpulab
