#pragma once

#include "ui/shell.h"

namespace gpulab {

/// Messages in the corner. Warnings stay until they are dismissed, since they may name a backup.
class Toasts {
public:
    /// Takes the shell's notices. True if the user closed one.
    bool draw(Shell& shell, const Box& box);
    /// Whether a message has run out since the last call.
    bool expire();
    bool empty() const { return toasts_.empty(); }
    void clear() { toasts_.clear(); }

private:
    struct Toast {
        Severity severity;
        std::string text;
        double until;
    };
    std::vector<Toast> toasts_;
};

} // namespace gpulab
