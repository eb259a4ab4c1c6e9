#pragma once

#include "model/view.h"

namespace gpulab {

class LessonSession;

/// A version of the kernels that runs beside the edited one.
struct Pin {
    Sources::Unsaved files;                  ///< Empty if none is pinned.
    std::optional<std::array<double, 2>> ms; ///< Of its frame, and of the edited one's.
    std::vector<ViewSettings> viewsBefore;
    bool isSolution = false;
};

/// Shows the view's resource as it is now, as pinned, and their difference.
void pinVersion(LessonSession& session, std::size_t view);
void unpin(LessonSession& session);

} // namespace gpulab
