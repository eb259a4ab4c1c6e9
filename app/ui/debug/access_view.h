#pragma once

#include "model/thread_inspector.h"
#include "ui/shell.h"

namespace gpulab {

/// What a group's accesses cost, line by line, and for one line which thread touches which address.
class AccessView {
public:
    void draw(Shell& shell, const ThreadInspector& inspector, Box box);

    Location wanted; ///< The line to start at in the next recording, if it has one.

private:
    void drawLines(Shell& shell, const sim::AccessPicture& picture, Box box);
    /// Returns the execution to show alone, if there is one.
    std::optional<std::size_t> drawExecutions(const Theme& theme, const sim::AccessPicture::Line& line,
                                              Box box);

    std::uint64_t recording_ = 0;
    std::size_t line_ = 0;
    std::optional<std::size_t> execution_;
};

} // namespace gpulab
