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

/// A kernel without its loop guard, for timings. It is built when first timed, after the picture is out.
struct PlainPipeline {
    std::optional<PipelineDesc> unbuilt;
    std::shared_ptr<const Pipeline> built; ///< Stays null if the device refuses it.
    /// Threads can wait for each other, so one run that ended does not prove that the next will.
    bool mayWait = false;
};

/// A shader that one device can run.
struct Kernel : Shader {
    Device* device = nullptr;
    std::string whyVirtual; ///< Empty unless it is on the virtual GPU because the driver cannot run it.
    LinkOptions options;
    std::shared_ptr<const Pipeline> pipeline;
    std::shared_ptr<PlainPipeline> plain;     ///< Null unless `pipeline` has the loop guard.
    std::vector<Location> loops;              ///< Those that can be stopped, by number from 1.
    std::shared_ptr<const PrintSites> prints; ///< Null if it has no `printf` or `assert`.

    /// Whether it could move to the virtual GPU, which has no vertex stage.
    bool couldBeVirtual() const { return !isCFamily(language) && stages[0].stage != Stage::Vertex; }
};

} // namespace gpulab
