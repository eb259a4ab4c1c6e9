#pragma once

#include "model/view.h"
#include "worker/worker.h"

namespace gpulab {

/// Hears what an export is at, and the share that is done, at least ten times a second while it waits for
/// the worker. It cancels the export by throwing `Cancelled`.
using ExportProgress = std::function<void(const std::string& step, double done)>;
struct Cancelled {};

/// The lesson that an export runs, and where.
struct ExportSource {
    LoadRequest load;
    std::string device;
    double hangSeconds = defaultHangSeconds;
    double time = 0; ///< Of the first frame.
    GraphControls graph;
};

/// A lesson in a worker of its own. Unlike a LessonSession, it waits for each answer.
class ExportSession {
public:
    /// `whileWaiting` may throw, which ends the wait.
    ExportSession(const ExportSource& source, std::function<void()> whileWaiting);

    /// Loads the lesson if need be, and runs the frame unless it is the latest. A fault of the lesson throws.
    void run(const FrameInput& input, const std::vector<ViewRequest>& views = {});
    /// Waits for the latest frame's timings.
    const Timings& timings();
    /// Runs a job beside the session.
    JobResult run(const Job& job);

    /// Null until a load has got that far.
    const LessonInfo* lesson() const { return report_.lesson ? &*report_.lesson : nullptr; }
    const Diagnostics& warnings() const { return report_.diagnostics; }
    const std::vector<GraphReport>& graphs() const { return graphs_; }
    const CaptureReport* capture(const Probe& probe) const { return captureOf(captures_, probe); }
    const ViewUpdate& view(std::size_t index) const { return views_.at(index).content; }

private:
    Reply receive();
    Snapshot receiveSnapshot();

    Worker worker_;
    std::function<void()> whileWaiting_;
    SessionState state_;
    LoadReport report_;
    std::optional<Timings> timings_;
    std::vector<GraphReport> graphs_;
    std::vector<CaptureReport> captures_;
    std::vector<ViewData> views_;
};

} // namespace gpulab
