#pragma once

#include "lesson/lesson.h"
#include "model/comparison.h"
#include "model/inspection.h"
#include "model/live_worker.h"
#include "model/pin.h"
#include "model/playback.h"
#include "model/preview.h"
#include "model/session_files.h"
#include "model/timing_history.h"

#include <utility>

namespace gpulab {

/// An open lesson: tells the worker what the user wants, and keeps what it last answered.
/// Nothing here waits for the worker unless it says so.
class LessonSession {
public:
    explicit LessonSession(const LaunchOptions& options);

    /// True if there is something new to draw.
    bool poll();
    /// Sends what the user wants now, unless the worker has it already or is busy.
    void send();
    /// Sends, and waits for the answer; for a busy worker, no longer than two seconds.
    void catchUp();
    /// Whether everything asked for has arrived, timings included.
    bool settled() const;

    /// Gives up on the running kernel.
    void stop();
    /// Runs the lesson on another device. One that keeps state starts from its first frame.
    void switchDevice(const std::string& name);
    /// Lets a pass run for the whole of `--timeout`, where the loop guard would stop it at once.
    void letRun(bool on);
    bool letsRun() const { return request.loopLimit.freezesDisplay; }
    std::shared_ptr<const FrameStart> frameStart();
    /// Makes a file the initial data of a view's resource, or, if passes write that, of the lesson's input.
    void useAsInput(const std::string& file, const std::string& resource);

    const LessonInfo& lesson() const { return lesson_; }
    /// Goes up whenever `lesson` changes.
    std::uint64_t loads() const { return loads_; }
    bool hasGraph() const;
    const ResourceInfo* resource(const std::string& name) const { return findNamed(lesson_.resources, name); }
    const std::optional<DeviceInfo>& device() const { return device_; }
    const ViewData& viewData(std::size_t index) const { return viewData_[index]; }
    /// What the draw that filled the buffer emitted, if one did.
    const CaptureReport* capture(const Probe& probe) const { return captureOf(captures_, probe); }
    const TimingHistory& timings() const { return timings_; }
    Peaks peaks() const { return peaks_.value_or(Peaks{}); }
    Diagnostics diagnostics() const;
    /// The views show an older result than the text.
    bool stale() const { return problems.fault() != Fault::None; }
    /// What the latest frame's kernels printed.
    const std::string& printed() const { return printed_; }
    double reloadMs() const { return reloadMs_; }
    /// Messages for the user since the last call.
    Diagnostics takeNotices() { return std::exchange(notices_, {}); }

private:
    SessionState wantedState() const;
    bool pollWorker();
    bool pollPreview();
    void apply(Snapshot snapshot);
    /// A data file that the lesson refuses is taken back, since no edit could clear that error.
    bool withdrawRefusedInput(const LoadReport& report);
    void applyLoad();
    void workerFailed(const Error& error);

    LessonInfo lesson_;
    Preview preview_;
    std::uint64_t loads_ = 0;
    std::optional<LoadReport> earlyLoad_;
    bool sentRecords_ = false; ///< The last view that was sent is an edge's records.
    std::optional<decltype(LoadRequest::inputs)> inputsBeforeTrial_;
    std::optional<DeviceInfo> device_;
    std::array<ViewData, maxViews> viewData_;
    std::vector<CaptureReport> captures_;
    TimingHistory timings_;
    bool editedSinceTimings_ = false;
    std::optional<Peaks> peaks_;
    double reloadMs_ = 0;
    std::string printed_;
    Diagnostics notices_;

public: // Last, since some refer to the members above.
    LoadRequest request;
    Documents documents;
    std::vector<ViewSettings> views;
    Inspection inspection;
    Pin pin;
    std::optional<Comparison> comparison;    ///< Shown instead of the views.
    std::optional<std::array<int, 2>> pixel; ///< The one at which fragment shaders print.
    ProblemList problems{request, lesson_};
    SessionFiles files{request, documents, problems, notices_};
    Playback playback;
    LiveWorker worker;
};

} // namespace gpulab
