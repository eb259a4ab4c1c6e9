#pragma once

#include "device/commands.h"
#include "runtime/debug/sim_request.h"

#include <functional>
#include <memory>

namespace gpulab {

class Devices;
class Frame;
struct Kernel;
class Pass;
namespace sim {
struct RecordMemory;
}

/// Thrown out of a frame once the simulation has its answer, or was cancelled.
struct SimulationEnded {};

/// A dispatch or a full-screen draw that is about to be submitted.
struct Launch {
    const Pass& pass;
    const Kernel& kernel;
    const Bindings& bindings;
    Groups groups{};
    const Draw* draw = nullptr;
    std::string node;
    int level = 0;
    sim::RecordMemory* records = nullptr;
    const DispatchSize* grid = nullptr; ///< Of OpenCL and CUDA.
};

/// Follows a runtime's frames, and runs their dispatches on the CPU.
class Simulation {
public:
    /// `listener` gives false to cancel.
    using Listener = std::function<bool(const SimProgress&)>;
    Simulation(SimRequest request, Devices& devices, Listener listener = {});
    ~Simulation();

    const SimRequest& request() const;
    const SimResult& result() const;
    /// While paused, frames run on the driver alone.
    bool paused = false;

    // For the runtime:
    /// `again` forgets the attempt before, which could not finish.
    void beginFrame(Frame& frame, bool again);
    /// True if the simulator ran all of it and its results are on the device, so the driver must not.
    bool dispatch(const Launch& launch);
    /// After each run of a pass. A kernel pass that has added no coverage counts as not checked.
    void finishRun(const Pass& pass);
    void endFrame();
    /// Marks what a frame that did not reach its end has left unchecked. The build must still be there.
    void endEarly(const std::string& reason);

private:
    class State;
    std::unique_ptr<State> state_;
};

} // namespace gpulab
