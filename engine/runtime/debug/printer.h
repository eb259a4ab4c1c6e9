#pragma once

#include "device/commands.h"
#include "runtime/debug/print_report.h"
#include "runtime/request.h"

#include <memory>

namespace gpulab {

class Pass;
struct Kernel;

/// Holds the buffers that a build's kernels fill with `printf` and `assert`, and what they have printed.
class Printer {
public:
    void beginFrame(const FrameInput& input);
    /// Before each dispatch or draw of a kernel that prints.
    void bind(const std::shared_ptr<const Kernel>& kernel, const Pass& pass, Bindings& bindings);
    /// Reads the buffers back, and gives the asserts that failed.
    Diagnostics endFrame();

    /// What the frames since the last call have printed.
    std::string take();

    bool muted = false; ///< Only asserts are read.

private:
    struct Channel {
        std::shared_ptr<const Kernel> kernel;
        std::string node;
        std::unique_ptr<Memory> buffer;
        bool used = false; ///< In this frame.
    };

    Channel& channelOf(const std::shared_ptr<const Kernel>& kernel, const Pass& pass);
    PrintLog read(const Channel& channel);
    std::string silenceNote(const std::vector<PrintLog>& logs) const;

    std::vector<Channel> channels_;
    FrameInput input_;
    Names dispatches_;
    std::map<const Pass*, std::size_t> runs_;
    std::string text_;
    std::size_t droppedFrames_ = 0;
};

} // namespace gpulab
