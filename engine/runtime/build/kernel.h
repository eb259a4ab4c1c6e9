#pragma once

#include "compiler/shader.h"
#include "device/device.h"

namespace gpulab {

struct PrintSites;

struct LinkOptions {
    bool guard = true;
    bool zeroOutputs = false;
    Names captured;       ///< The outputs that a draw records.
    bool trusted = false; ///< Its loops are known to be short.
};

/// A shader that one device can run.
struct Kernel : Shader {
    Device* device = nullptr;
    std::string whyVirtual; ///< Empty unless it is on the virtual GPU because the driver cannot run it.
    LinkOptions options;
    std::shared_ptr<const Pipeline> pipeline;
    /// For frames that are only timed. It differs where the guard is off, but has to look out for a driver's
    /// cap on loops.
    std::shared_ptr<const Pipeline> timedPipeline;
    std::vector<Location> loops;              ///< Those that can be stopped, by number from 1.
    std::shared_ptr<const PrintSites> prints; ///< Null if it has no `printf` or `assert`.

    /// Whether the loop guard costs it time.
    bool guarded() const { return options.guard && !loops.empty() && !device->info().isVirtual; }
    /// The virtual GPU has no vertex stage, and runs no OpenCL.
    bool couldBeVirtual() const { return language != Language::OpenCl && stages[0].stage != Stage::Vertex; }
};

} // namespace gpulab
