#pragma once

#include "protocol/messages.h"
#include "runtime/runtime.h"

namespace gpulab {

/// The worker's side of the window: brings the runtime to each state that the window asks for.
class Session {
public:
    explicit Session(Devices& devices);

    /// A load's report goes to `announce` before any kernel runs, so that a crash cannot lose it.
    Snapshot update(const SessionState& state, const std::function<void(const Snapshot&)>& announce);
    /// Whether there are timings to take while nothing else is asked for.
    bool hasIdleWork() const {
        return (needsTimings_ && !playing_) || (needsPeak_ && healthy_ && !needsTimings_);
    }
    bool playing() const { return playing_; }
    /// Gives nothing if it was interrupted, and can then be called again.
    std::optional<Snapshot> idle(const std::function<bool()>& interrupted);
    /// The data that a view shows.
    std::shared_ptr<const Data> read(const Probe& probe);
    const Names& inputs() const { return inputs_; }
    StartState startState() { return runtime_.startState(); }

private:
    void runFrame(const FrameInput& input, Snapshot& snapshot, const std::function<Timings()>& run);
    /// A frame with the loop guard says little about a GPU, so now and then one is repeated without.
    void timeWhilePlaying(Snapshot& snapshot);
    void runPinned(const SessionState& state, bool reload, bool reset);
    void timePinned(Snapshot& snapshot);
    void updateViews(const std::vector<ViewRequest>& views, Snapshot& snapshot);

    Devices& devices_;
    Runtime runtime_;
    std::optional<Runtime> pinned_;
    std::string pinnedProblem_;
    std::optional<SessionState> state_;
    Names inputs_;         ///< The files of the latest load.
    FrameInput input_;     ///< Of the latest frame.
    bool current_ = false; ///< The latest load succeeded.
    bool healthy_ = false; ///< The latest frame ran to its end.
    bool playing_ = false;
    bool held_ = false;
    bool needsTimings_ = false;
    bool needsPeak_ = true;
    double nextTiming_ = 0;
    double nextPinnedTiming_ = 0;
    /// From the last good frame; they stay visible when a later one fails.
    std::vector<std::pair<Probe, std::shared_ptr<const Data>>> shown_;
    std::vector<ViewContent> contents_;
};

} // namespace gpulab
