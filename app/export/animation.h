#pragma once

#include "export/export_session.h"
#include "export/view_picture.h"

namespace gpulab {

/// What changes from one picture to the next.
struct Motion {
    enum class Kind { Time, Pass, Levels };
    Kind kind = Kind::Time;
    std::string pass; ///< A picture is taken after each of its runs.
    int steps = 0;    ///< How many pictures there can be; 0 for no end.
    bool operator==(const Motion&) const = default;

    double defaultRate() const { return kind == Kind::Time ? 25 : 2; }
    int defaultFrames() const { return steps > 0 ? steps : 100; }
};

constexpr int mostAnimationFrames = 100'000;

/// What there is to animate in a lesson.
std::vector<Motion> motionsOf(const LessonInfo& lesson, const std::vector<PassTiming>& passes,
                              const std::vector<GraphReport>& graphs);

struct AnimationRequest {
    ExportSource source;
    std::string file;
    std::function<ExportView(const LessonInfo&)> chooseView;
    Motion motion;   ///< Its `steps` are found out anew.
    int frames = 0;  ///< 0 for the motion's default.
    double rate = 0; ///< Likewise.
    double scale = 1;
};

/// Returns warnings, and last a note on what was written. If it throws, it has written nothing.
Diagnostics exportAnimation(const AnimationRequest& request, const ExportProgress& progress);

} // namespace gpulab
