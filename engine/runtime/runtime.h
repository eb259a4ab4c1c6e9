#pragma once

#include "runtime/capture_report.h"
#include "runtime/lesson_info.h"
#include "runtime/request.h"

#include <functional>
#include <memory>

namespace gpulab {

class Devices;
class FileCache;
struct Build;
struct Capture;
struct Lesson;
class Scope;
class Simulation;

/// How long to go on repeating a frame for its timings.
struct RepeatBudget {
    std::size_t fewest = 1;
    std::size_t most = 1;
    double seconds = 0;
};

constexpr RepeatBudget shortBurst{1, 25, 0.25};

/// Runs one lesson at a time. The window and the command line both drive it, from inside the worker.
class Runtime {
public:
    explicit Runtime(Devices& devices);
    ~Runtime();

    /// Builds the lesson anew. If that fails, the report says why and the previous build stays.
    /// A `given` lesson stands in for the one at the request's path.
    LoadReport load(const LoadRequest& request, const Lesson* given = nullptr);
    bool loaded() const { return build_ != nullptr; }

    /// Runs the next frame. Throws an Error if a pass fails.
    Timings advance(const FrameInput& input);
    /// Runs the latest frame again, from the state it started with.
    Timings repeat(const FrameInput& input);
    /// Whether the latest frame ran to its end. One that threw for a node's mistake did, and can be read.
    bool frameIsComplete() const { return frameIsComplete_; }
    /// Repeats the latest frame for steady timings, or on the model of a card for predicted ones.
    /// Gives nothing if `interrupted` says so first.
    std::optional<Timings> measure(const RepeatBudget& budget, const std::function<bool()>& interrupted = {});
    /// Lets `repeat` rewind persistent resources, at the cost of a copy each frame.
    /// Those over `mostBytes` are not worth that, and carry on instead.
    void setRewindable(bool rewindable, std::size_t mostBytes = SIZE_MAX) {
        rewindableBytes_ = rewindable ? mostBytes : 0;
    }
    /// Returns every resource to its initial data, and lets `once` passes run again.
    void reset();

    /// Hands the frames' dispatches to a simulation, which must outlive them. Call it before `load`.
    void setSimulation(Simulation* simulation) { simulation_ = simulation; }
    /// What the persistent resources held when the latest frame began, if they were rewindable.
    std::map<std::string, Data> startState();
    /// Lets the next frame start from another runtime's state. What does not fit this build is left out.
    void setStartState(const std::map<std::string, Data>& state);
    /// Of all frames since the load.
    Diagnostics frameWarnings() const;
    /// What kernels have printed since the last call.
    std::string takePrinted();

    /// Sets the moments at which frames keep a copy. True if one is new, and so needs a frame to fill it.
    bool setProbes(const std::vector<Probe>& probes);
    /// The resource after the latest frame, or at a moment given to `setProbes`.
    /// An edge's `probe` names a resource too.
    std::shared_ptr<const Data> read(const Probe& probe);
    /// The names that `read` knows.
    Names probeNames() const;
    /// The latest run of each graph pass that has run.
    std::vector<GraphReport> graphs() const;
    /// The latest run of each capturing pass that has run.
    std::vector<CaptureReport> captureReports() const;
    /// The names in the lesson's expressions, as the latest frame left them.
    const Scope& scope() const;

private:
    Timings run(const FrameInput& input, bool repeat);

    Devices& devices_;
    std::unique_ptr<FileCache> files_;
    std::unique_ptr<Build> build_;
    std::vector<Capture> captures_;
    Simulation* simulation_ = nullptr;
    std::size_t rewindableBytes_ = 0;
    Timings latest_;
    bool frameIsComplete_ = false;
    bool measuring_ = false;
    bool hasCompiled_ = false; ///< See Frame.
};

} // namespace gpulab
