#pragma once

#include "runtime/debug/provenance.h"
#include "runtime/debug/simulated_kernel.h"
#include "runtime/debug/simulation.h"
#include "sim/check/history.h"

#include <set>

namespace gpulab {

class HostInputs;

/// simulation.cpp follows the frames and reports progress; simulation_goals.cpp runs one dispatch.
class Simulation::State {
public:
    State(SimRequest asked, Devices& devices, Listener listener)
        : request(std::move(asked)), devices_(devices), listener_(std::move(listener)) {}

    void beginFrame(Frame& frame, bool again);
    bool dispatch(const Launch& launch);
    void finishRun(const Pass& pass);
    void endFrame();
    void endEarly(const std::string& reason);
    void add(const Pass& pass, const DispatchId& id, const sim::SanitizerReport& report);
    bool tick(const Pass& pass, const DispatchId& id, std::uint64_t groupsDone, std::uint64_t groups);

    const SimRequest request;
    SimResult result;

private:
    using Goal = SimRequest::Goal;
    struct Work {
        const Launch& launch;
        const DispatchInfo& info;
        const SimulatedKernel& kernel;
        std::uint64_t groups;
    };
    using Runner = std::function<sim::Outcome(const sim::Subject&, HostInputs&)>;

    void tell(bool withResult);
    void stopIfCancelled() const;

    // Each gives true if the results are on the device, so that the driver must not run the dispatch.
    bool sanitize(const Work& work);
    bool findWriter(const Work& work);
    bool inspect(const Work& work);
    /// A dispatch that only leads to the one of interest. Simulating it gives the same inputs there each
    /// time, and survives a kernel that would crash the driver.
    bool passOver(const Work& work);

    /// Gives the runner fresh copies of the inputs. If it ran every group and `keep` is set, they go back.
    sim::Outcome run(const Work& work, bool keep, const Runner& runner);
    sim::History& historyOf(int level);

    Devices& devices_;
    Listener listener_;
    const Build* build_ = nullptr;
    std::map<std::pair<const Kernel*, sim::LaunchShape>, SimulatedKernel> kernels_;
    SimResult atFrameStart_;
    std::map<std::string, int> runs_; ///< Finished in this frame, by pass.
    std::set<const Pass*> handled_;   ///< In their present run.
    std::uint64_t threadsOnTheWay_ = 0;
    std::optional<Provenance> provenance_;
    std::optional<sim::History> level_; ///< Of the graph that is running.
    int levelNumber_ = 0;
    SimProgress progress_;
    double nextReport_ = 0;
};

} // namespace gpulab
