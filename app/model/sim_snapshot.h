#pragma once

#include "model/lesson_session.h"

namespace gpulab {

/// The text, settings and frame that were shown when the user asked for a simulation.
class SimSnapshot {
public:
    explicit SimSnapshot(LessonSession& session);

    /// Notices edits, and their undoing. True if `stale` changed.
    bool update(const LessonSession& session);
    bool stale() const { return stale_; }
    /// False until the live worker has told what the frame began with.
    bool ready() const { return !start_->pending; }
    int frame() const { return start_->input.frame; }
    Job jobFor(SimRequest request) const;

private:
    LoadRequest load_;
    std::shared_ptr<const FrameStart> start_;
    Names files_;
    std::uint64_t fingerprint_;
    std::uint64_t changes_;
    bool edited_ = false;
    bool stale_ = false;
};

} // namespace gpulab
