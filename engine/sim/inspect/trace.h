#pragma once

#include "base/layout.h"
#include "sim/check/report.h"

#include <optional>

namespace gpulab::sim {

/// One thread's way through a kernel, with its group beside it. Read it through a TraceCursor.
struct Trace {
    struct Variable {
        std::string name;
        Layout layout;
        bool global = false; ///< Declared outside any function, or built in.
        bool shared = false;
        /// How many threads' values are kept: 1 for shared memory, and for a variable so large that only the
        /// traced thread's is.
        std::uint32_t copies = 1;
        /// For each word of shared memory, the first step that finds it written.
        std::vector<std::uint32_t> writtenFrom;
    };
    struct Frame {
        std::string function;
        Location where;
        std::vector<std::uint32_t> variables; ///< Those in scope, as indices into `Trace::variables`.
        bool operator==(const Frame&) const = default;
    };
    /// Bytes to XOR into a variable's copies, so that the same change leads forward and back.
    struct Change {
        std::uint32_t variable = 0;
        std::uint32_t offset = 0;
        std::string bits;
    };
    /// The moment before a line runs.
    struct Step {
        std::uint32_t stack = 0; ///< An index into `stacks`.
        std::uint32_t mask = 0;  ///< An index into `masks`.
        std::vector<Change> changes;
        /// What the thread then does to memory on this line: `reads sums[4] = 10`.
        std::vector<std::string> events;
    };

    ThreadId thread;
    std::array<std::uint32_t, 3> groupSize{1, 1, 1};
    std::vector<Variable> variables;
    std::vector<std::vector<Frame>> stacks; ///< The innermost frame comes first.
    std::vector<std::string> masks;         ///< A LaneState for each lane.
    std::vector<Step> steps;
    bool finished = false; ///< The last step is the moment after the group's end.
    /// From this step on, the other threads' variables are not known. Past the last step if they always are.
    std::uint32_t othersUntil = ~std::uint32_t{0};
    std::string cut; ///< What was left out and why, as a sentence; empty if nothing was.
};

enum class LaneState : char { Here, Elsewhere, Finished };

/// `7`, `(1, 0.5)`, `[1, 2, 3, ...]`, `{count: 2, low: (0, 0)}`, with at most `most` numbers.
std::string formatValue(const Layout& layout, const char* bytes, int most = 16);

/// A trace at one of its steps. The trace must outlive it, and have a step.
class TraceCursor {
public:
    explicit TraceCursor(const Trace& trace);

    /// Clamps to the last step. Costs as much as the changes in between.
    void seek(std::size_t step);
    std::size_t position() const { return position_; }
    const Trace::Step& step() const { return trace_->steps[position_]; }
    const std::vector<Trace::Frame>& stack() const { return trace_->stacks[step().stack]; }
    const Location& where() const { return stack().front().where; }
    LaneState state(std::uint32_t lane) const { return LaneState{trace_->masks[step().mask][lane]}; }

    /// A variable as a thread has it, laid out as its `layout` says. Empty if that was not recorded.
    /// Shared variables are always in scope, and the same for every lane.
    std::string_view bytes(std::uint32_t variable, std::uint32_t lane) const;
    /// The same, formatted; `?` if it was not recorded.
    std::string value(std::uint32_t variable, std::uint32_t lane) const;
    /// Whether no thread has yet written any of these bytes of a shared variable.
    bool unwritten(std::uint32_t variable, std::size_t offset, std::size_t size) const;
    /// Whether any of these bytes differ from the step before.
    bool changed(std::uint32_t variable, std::uint32_t lane, std::size_t offset = 0,
                 std::size_t size = std::string::npos) const;

    /// The nearest step in a direction (1 or -1) that is in no deeper call: "step over". With `out`, in a
    /// shallower one. The first or last step if there is none.
    std::size_t over(int direction, bool out = false) const;
    /// The nearest step in a direction that is at one of the lines; else the first or last step.
    std::size_t until(int direction, const std::vector<Location>& breakpoints) const;

private:
    void apply(const Trace::Step& step);
    std::optional<std::size_t> startOf(std::uint32_t variable, std::uint32_t lane) const;

    const Trace* trace_;
    std::size_t position_ = 0;
    std::vector<std::string> values_;
};

} // namespace gpulab::sim
