#pragma once

#include "lesson/lesson.h"
#include "ui/launch.h"
#include "ui/model/comparison.h"
#include "ui/model/documents.h"
#include "ui/model/file_watcher.h"
#include "ui/model/inspection.h"
#include "ui/model/timing_history.h"
#include "worker/worker.h"

#include <utility>

namespace gpulab {

/// What it takes to run the frame on show again, in another worker.
struct FrameStart {
    FrameInput input;
    std::optional<StartState> state; ///< Only for a lesson that keeps state, and whose worker could tell.
    bool pending = false;            ///< The worker has yet to answer.
};

/// An open lesson: what the user wants, what the worker last said, and the traffic between the two.
/// Nothing here waits for the worker unless it says so.
class Playground {
public:
    explicit Playground(const LaunchOptions& options);

    /// Does the traffic. True if there is something new to draw.
    bool poll();
    /// Sends what the user wants now, unless the worker has it already or is busy.
    void send();
    /// Sleeps until the worker replies, but no longer than that.
    void waitForWorker(double seconds);
    /// Sends, and waits for the answer; for a busy worker, no longer than two seconds.
    void catchUp();
    bool exporting() const { return !exporting_.empty(); }
    bool waiting() const { return awaiting_; }
    /// Whether everything asked for has arrived, timings included.
    bool settled() const;

    // What the user wants:
    LoadRequest request;
    Mouse mouse;
    bool paused = false;
    bool unseen = false;                     ///< The window is minimised, so playing waits.
    std::optional<std::array<int, 2>> pixel; ///< The one at which fragment shaders print.
    std::optional<int> lastFrame;            ///< Plays by count rather than by the clock, and stops there.
    Documents documents;
    std::vector<ViewSettings> views;
    Inspection inspection;
    std::optional<Comparison> comparison; ///< On show in place of the views.

    /// The `Button`s that are down now. A press that ends between two frames still gets one.
    void hold(std::uint32_t buttons);
    /// A held lesson compiles, and runs no kernel until it is released, stepped or reset.
    bool held() const { return holding_; }
    void release() { holding_ = false; }
    void step();
    void reset();
    void reload();
    /// Gives up on the running kernel.
    void stop();
    /// Lets a pass run for the whole of `--timeout`, where the loop guard would stop it at once.
    void letRun(bool on) {
        request.loopLimit =
            on ? LoopLimit{hangSeconds_, true, "If it is only slow, start gpulab with a longer --timeout"}
               : LoopLimit{};
    }
    bool letsRun() const { return request.loopLimit.freezesDisplay; }
    void save(Document& document);
    void resolveClash(Document& document, bool keepMine);
    void exportRaw(const Output& output);
    std::shared_ptr<const FrameStart> frameStart();
    /// Makes a file the initial data of a view's resource, or, if passes write that, of the lesson's input.
    void useAsInput(const std::string& file, const std::string& resource);
    /// Lets the lesson read a folder, now and whenever the window opens it again.
    void allow(const std::string& folder);
    /// Whether the lesson's prose may use a file that it names as `written`. If not, that is a problem.
    bool admitForProse(const std::string& path, const std::string& written);
    /// Warns of a figure that cannot be shown, for that cause; without a cause, takes the warning back.
    void warnOfFigure(const std::string& written, const std::string& cause);

    // What is known:
    /// What the window may show and save for this lesson.
    Boundary boundary() const;
    /// The folder that `allow` would need to clear this problem, or "".
    std::string folderToAllow(const Diagnostic& problem) const;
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
    double peakRate() const { return peakRate_; }
    Diagnostics diagnostics() const;
    const Diagnostics& runDiagnostics() const { return runDiagnostics_; }
    Fault fault() const { return loadFault_ != Fault::None ? loadFault_ : runFault_; }
    Symptom symptom() const { return runDiagnostics_.empty() ? Symptom::None : symptom_; }
    bool loadFailed() const { return loadFault_ != Fault::None; }
    /// The views show an older result than the text.
    bool stale() const { return fault() != Fault::None; }
    /// A node made a mistake, and the views show what that frame left rather than an older one.
    bool showsMistake() const { return frameRanToEnd_ && !runDiagnostics_.empty(); }
    bool playing() const;
    const FrameInput& input() const { return input_; }
    /// What the latest frame's kernels printed.
    const std::string& printed() const { return printed_; }
    double reloadMs() const { return reloadMs_; }
    /// What the worker has been at for a noticeable time.
    std::optional<Activity> slowActivity() const;
    /// Messages for the user since the last call.
    Diagnostics takeNotices() { return std::exchange(notices_, {}); }

private:
    SessionState wantedState() const;
    bool pollFiles();
    /// Says, in place of a load's own words, which files have gone and what to do about it.
    void explainDeletions(Diagnostics& all) const;
    bool pollWorker();
    void nextFrame(double seconds);
    void sampleInput();
    void sampleWhileStill();
    void apply(Snapshot snapshot);
    void apply(const JobResult& result);
    /// A data file that the lesson refuses is taken back, since no edit could clear that error.
    bool withdrawRefusedInput(const LoadReport& report);
    void applyLoad();
    void dismissWorker();
    void workerFailed(const Error& error);

    std::string deviceName_;
    double hangSeconds_;
    double startTime_;
    bool holding_;
    std::optional<Worker> worker_;
    std::optional<SessionState> sent_;
    bool sentRecords_ = false; ///< The last view in `sent_` is an edge's records.
    bool awaiting_ = false;
    bool halted_ = false;    ///< The worker failed on `sent_`, which must not run again.
    bool restarted_ = false; ///< This work has had its second try on a new device.
    double sentAt_ = 0;
    std::int64_t readSince_ = 0;
    std::optional<LoadReport> earlyLoad_;
    Names exporting_;
    std::vector<std::shared_ptr<FrameStart>> askedStarts_;
    std::optional<decltype(request.inputs)> inputsBeforeTrial_;

    FileWatcher watcher_;
    Names watched_;
    Names deleted_; ///< Of the open files and the lesson's own.

    std::optional<double> typedAt_;
    std::uint64_t revision_ = 0;
    std::uint64_t resets_ = 0;
    FrameInput input_;
    std::uint32_t held_ = 0;
    std::uint32_t tapped_ = 0;
    double frameAt_ = 0;

    LessonInfo lesson_;
    std::uint64_t loads_ = 0;
    std::optional<DeviceInfo> device_;
    std::array<ViewData, maxViews> viewData_;
    std::vector<CaptureReport> captures_;
    TimingHistory timings_;
    bool editedSinceTimings_ = false;
    double peakRate_ = 0;
    double reloadMs_ = 0;
    Fault loadFault_ = Fault::None;
    Fault runFault_ = Fault::None;
    bool frameRanToEnd_ = false;
    Diagnostics loadDiagnostics_;
    Diagnostics runDiagnostics_;
    Diagnostics runWarnings_;
    Symptom symptom_ = Symptom::None;
    std::map<std::string, Diagnostic> refusals_; ///< The first for each folder, since the last load.
    Diagnostics notices_;
    std::string printed_;
};

} // namespace gpulab
