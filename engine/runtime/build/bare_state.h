#pragma once

#include "compiler/reflection.h"
#include "lesson/lesson.h"

namespace gpulab {

/// What a bare file's kernels do with a resource.
struct ResourceUse {
    std::string name;
    Access access;
    Layout element; ///< Of a buffer.
};

/// Makes what the kernels write last from frame to frame. An output is copied to the input that it belongs
/// to: the only one of its type, or the one with a name such as `posIn` for `posOut`.
void keepState(Lesson& lesson, const std::vector<ResourceUse>& uses, Diagnostics& notes);

} // namespace gpulab
