#pragma once

#include "model/sim_snapshot.h"
#include "worker/sim_run.h"

namespace gpulab {

/// Finds a thread, has the simulator record it, and steps through the record.
class ThreadInspector {
public:
    explicit ThreadInspector(LessonSession& session) : session_(session) {}

    /// The thread that last wrote an element of the current frame.
    void findWriter(const Probe& probe, std::size_t element);
    /// The thread of a finding, at the moment of that act.
    void inspect(const SimSnapshot& snapshot, const DispatchId& dispatch, const sim::Act& act,
                 const std::string& element);
    /// The first thread of a pass in the current frame, at that line if it gets there.
    void inspectPass(const std::string& pass, const Location& line = {});
    /// Another thread of the same frame, at the same line if it gets there.
    void switchTo(const DispatchId& dispatch, std::uint64_t groupIndex, std::uint32_t lane);
    /// The same thread, with the present text.
    void refresh();
    void cancel();
    void close();
    /// True if there is something new to draw.
    bool poll();

    bool busy() const { return next_.has_value(); }
    std::string step() const;
    double progress() const { return run_ ? run_->progress() : 0; }
    /// Why the last search came to nothing, once.
    std::string takeFailure() { return std::exchange(failure_, {}); }
    /// The line that the editor should turn to, once after each move.
    std::optional<Location> takeMove();

    bool shown() const { return cursor_.has_value(); }
    /// Goes up with each new thread.
    std::uint64_t recordings() const { return recordings_; }

    // While `shown`:
    bool stale() const { return snapshot_->stale(); }
    const sim::Trace& trace() const { return inspection_.trace; }
    const sim::AccessPicture& picture() const { return inspection_.picture; }
    const sim::TraceCursor& cursor() const { return *cursor_; }
    const DispatchInfo& dispatch() const { return dispatch_; }
    const std::vector<DispatchInfo>& dispatches() const { return dispatches_; }
    /// How the user came to this thread, as a sentence. May be empty.
    const std::string& reason() const { return reason_; }

    // The direction is 1 or -1.
    void seek(std::size_t step);
    void stepInto(int direction);
    void stepOver(int direction) { seek(cursor_->over(direction)); }
    void stepOut() { seek(cursor_->over(1, true)); }
    /// To the nearest of the editors' breakpoints, or else to the end.
    void resume(int direction);

private:
    /// Where in a new trace to begin.
    struct Landing {
        Location where;
        std::string event;     ///< Prefer the visits of the line that have this among their events.
        std::size_t visit = 0; ///< Which of them; too many means the last.
    };
    struct Search {
        SimSnapshot snapshot;
        SimRequest request;
        Landing landing;
        std::string reason;
    };

    void begin(Search search);
    void finish();
    Landing here() const;
    void land(const Landing& landing);

    LessonSession& session_;
    std::optional<Search> next_;
    std::optional<SimRun> run_;
    std::string failure_;

    std::optional<SimSnapshot> snapshot_;
    sim::Inspection inspection_;
    std::optional<sim::TraceCursor> cursor_;
    DispatchInfo dispatch_;
    std::vector<DispatchInfo> dispatches_;
    std::string reason_;
    std::uint64_t recordings_ = 0;
    bool moved_ = false;
};

inline bool sameLine(const Location& a, const Location& b) {
    return a.line == b.line && a.file == b.file;
}

} // namespace gpulab
