#pragma once

#include "compiler/source/preprocess/dialect.h"
#include "device/device_info.h"
#include "runtime/capture_report.h"
#include "runtime/check/check_request.h"
#include "runtime/check/task_result.h"
#include "runtime/debug/sim_request.h"
#include "runtime/lesson_info.h"
#include "runtime/request.h"
#include "sim/cost/card.h"
#include "view/view_content.h"

#include <variant>

/// What passes between gpulab and its worker. Both are the same binary, so nothing here has a version.
namespace gpulab {

struct ViewRequest {
    Probe probe;
    std::optional<Probe> minus; ///< Show the difference from this.
    Selection selection;
    Excerpt excerpt;
    bool operator==(const ViewRequest&) const = default;
};

/// The whole state that the window wants. The worker does what it takes to get there, so a new worker
/// needs no history, and states that were overtaken are never sent.
struct SessionState {
    LoadRequest load;
    std::uint64_t revision = 0; ///< Goes up when files change.
    std::uint64_t resets = 0;
    FrameInput input;
    bool playing = false;
    std::vector<ViewRequest> views;
    bool held = false;       ///< Load and compile, but run nothing.
    Sources::Unsaved pinned; ///< The files of a version to run beside the edited one; empty for none.
    bool pinnedIsSolution = false;
    bool operator==(const SessionState&) const = default;
};

/// The answer to a state, or measurements that were taken while idle. What is absent has not changed.
struct Snapshot {
    bool answer = false;
    std::optional<DeviceInfo> device;
    std::optional<LoadReport> load;
    double loadMs = 0;
    std::optional<Diagnostics> frameErrors; ///< Present, if empty, whenever a frame ran.
    double frameMs = 0;
    std::optional<std::string> printed; ///< By the frame's kernels.
    std::optional<Timings> timings;
    std::optional<Peaks> peaks;
    std::vector<ViewUpdate> views;
    std::optional<std::vector<GraphReport>> graphs;     ///< Present when a frame ran to its end.
    std::optional<std::vector<CaptureReport>> captures; ///< Likewise.
    Symptom symptom = Symptom::None;                    ///< Of the `frameErrors`.
    Diagnostics frameWarnings;                          ///< They come with `frameErrors`.
    std::optional<std::array<double, 2>>
        pinnedMs; ///< Of a frame of the pinned version, and of the edited one.
};

struct Output {
    Probe probe;
    std::string file; ///< Empty to print.
};

/// One command-line task, from start to end.
struct Job {
    enum class Kind { Run, TimedRun, Bench, Profile, Calibrate, ListDevices, Compile };
    Kind kind = Kind::Run;
    LoadRequest load;
    int frames = 1;
    double time = 0;
    std::size_t repeats = 0; ///< 0 to choose by time.
    std::vector<Output> outputs;
    double repeatSeconds = 1.5;
    GraphControls graph;
    std::optional<std::array<int, 2>> pixel; ///< As in FrameInput.
    /// Runs the frames in the simulator. SimProgress replies then come before the result.
    std::optional<SimRequest> simulation;
    Names stages; ///< To compile: GLSL files, with `defines`.
    Defines defines;
    bool background = false; ///< Nobody waits for it, so it yields to all other work.
    /// To predict for. For a calibration, one whose measurements take the place of new ones.
    std::optional<sim::Card> card;
    bool impatient = false; ///< A prediction gives up sooner on results that it has to work out in full.
};

/// Ends a simulation that is under way. It has no reply of its own.
struct Cancel {};

/// Asks the open session for its StartState. The reply is a JobResult.
struct AskStart {};

/// Writes a resource of the open session to a file.
struct Export {
    Output output;
};

/// One case of a task's check, or its speed goal. The reply is a TaskResult.
struct CheckStep {
    CheckRequest request;
    std::string task;
    std::size_t step = 0;
    bool seeksBadAccess = false; ///< The step has crashed, so only the sanitizer runs.
};

struct JobResult {
    Fault fault = Fault::None;
    Diagnostics diagnostics;
    Names printed;
    Benchmark benchmark;
    std::vector<ResourceInfo> resources;
    std::vector<DeviceInfo> devices;
    std::optional<DeviceInfo> openCl, cuda;
    std::vector<GraphReport> graphs;     ///< Of the last frame.
    std::vector<CaptureReport> captures; ///< Likewise.
    std::string kernelOutput;            ///< From `printf`.
    std::optional<SimResult> simulation;
    std::optional<StartState> start;
    Symptom symptom = Symptom::None;
    std::optional<sim::Card> card; ///< From a calibration.
};

using Request = std::variant<SessionState, Job, Export, CheckStep, Cancel, AskStart>;
using Reply = std::variant<Snapshot, JobResult, TaskResult, SimProgress>;

std::string encode(const Request& request);
std::string encode(const Reply& reply);
Request decodeRequest(std::string_view bytes);
Reply decodeReply(std::string_view bytes);

} // namespace gpulab
