#pragma once

#include "base/diagnostic.h"
#include "base/text.h"

namespace gpulab {

/// What a learner sees of a task.
struct TaskInfo {
    std::string id;
    std::string title;
    std::string goal; ///< Markdown, as are the hints.
    Names hints;
    Location place;   ///< No file if the task has none. Line 0 until `find` is found; a load looks for it.
    std::string find; ///< The text that marks the place; empty if it is given as a line.
    Location where;   ///< In lesson.json.
    double points = 1;
    bool operator==(const TaskInfo&) const = default;
};

} // namespace gpulab
