#pragma once

#include "model/launch.h"
#include "worker/worker.h"

namespace gpulab {

/// What it takes to run the current frame again, in another worker.
struct FrameStart {
    FrameInput input;
    std::optional<StartState> state; ///< Only for a lesson that keeps state, and whose worker could tell.
    bool pending = false;            ///< The worker has yet to answer.
};

/// The worker that runs an open lesson: starts and replaces it, and keeps at most one state under way.
class LiveWorker {
public:
    LiveWorker(const LaunchOptions& options, Diagnostics& notices)
        : deviceName_(options.device), hangSeconds_(options.hangSeconds), notices_(notices) {}

    /// Does not send, and gives false, if the worker has that state already or is busy.
    bool send(SessionState wanted);
    /// Never waits. The answers to `askStart` and `exportRaw` have been dealt with.
    std::optional<Reply> receive();
    /// Sleeps until the worker replies, but no longer than that.
    void wait(double seconds);
    /// After `send` or `receive` has thrown. If `retry` is granted, the same work goes to a new worker;
    /// otherwise it does not run again.
    void fail(bool retry);
    /// Ends the worker. The next one starts on that device.
    void switchTo(std::string deviceName);
    void askStart(const std::shared_ptr<FrameStart>& start);
    void exportRaw(const Output& output);

    /// The lesson's other workers take these too.
    const std::string& deviceName() const { return deviceName_; }
    double hangSeconds() const { return hangSeconds_; }
    const std::optional<SessionState>& sent() const { return sent_; }
    bool waiting() const { return awaiting_; }
    /// It has been waiting for this long; by default, so that the user would notice.
    bool late(double seconds = 0.3) const;
    /// The worker failed on what was sent.
    bool halted() const { return halted_; }
    bool exporting() const { return !exporting_.empty(); }
    /// What the worker has been at, once it is late.
    std::optional<Activity> slowActivity() const;

private:
    void take(const JobResult& result);
    void dismiss();

    std::string deviceName_;
    double hangSeconds_;
    Diagnostics& notices_;
    std::optional<Worker> worker_;
    std::optional<SessionState> sent_;
    double sentAt_ = 0;
    bool awaiting_ = false;
    bool halted_ = false;
    bool restarted_ = false; ///< This work has had its second try on a new device.
    Names exporting_;
    std::vector<std::shared_ptr<FrameStart>> askedStarts_;
};

} // namespace gpulab
