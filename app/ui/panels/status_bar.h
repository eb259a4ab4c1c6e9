#pragma once

#include "ui/model/playground.h"
#include "ui/shell.h"

namespace gpulab {

/// The bottom line, and passing messages above it.
class StatusBar {
public:
    /// Takes the shell's notices.
    void draw(Shell& shell, Playground* playground, const Box& box);
    /// Whether a message has run out since the last call.
    bool expire();

private:
    struct Toast {
        Diagnostic notice;
        double until;
    };
    std::vector<Toast> toasts_;
};

} // namespace gpulab
