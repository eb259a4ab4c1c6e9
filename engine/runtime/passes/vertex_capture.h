#pragma once

#include "runtime/build/kernel_library.h"
#include "runtime/capture_report.h"
#include "runtime/passes/pass.h"

namespace gpulab {

/// The vertex or geometry stage whose vertices a draw emits. Throws if glslang could not read it.
const StageInterface& emittingStage(const Kernel& kernel, const DrawSpec& draw);

/// Records what a draw pass emits. The host reads no count before the frame ends.
class VertexCapture {
public:
    /// Tells `pass` which buffers it writes.
    VertexCapture(const DrawSpec& draw, Pass& pass, Builder& builder);

    /// The pass's kernel, linked for recording.
    const std::shared_ptr<const Kernel>& kernel() const { return kernel_; }
    const Resource& buffer() const { return buffer_; }
    int primitiveVertices() const { return primitiveVertices_; }

    /// Around each draw.
    void begin(Draw& draw, std::uint64_t primitivesIn);
    void end();

    void beginFrame() { runs_ = 0; }
    /// Reads the counts. Gives an error if any of the frame's runs overflowed the buffer.
    std::optional<Error> endFrame();
    /// Of the run whose vertices the buffer holds, if there is one.
    const std::optional<CaptureReport>& report() const { return report_; }

private:
    void checkBuffer() const;
    void prepareCounts(Pass& pass, Builder& builder);
    std::uint64_t roomForPrimitives() const { return buffer_.shape().count / primitiveVertices_; }

    const DrawSpec& draw_;
    std::string pass_;
    Resource& buffer_;
    Location bufferWhere_;
    Resource* counts_ = nullptr;
    std::shared_ptr<const Kernel> kernel_;
    std::shared_ptr<const Kernel> counter_;
    int primitiveVertices_ = 0;
    bool records_ = false; ///< False if the stage writes nothing that the buffer has a place for.
    std::vector<std::unique_ptr<PrimitiveCounter>> counters_; ///< One for each run in a frame.
    std::size_t runs_ = 0;
    std::uint64_t primitivesIn_ = 0;
    std::optional<CaptureReport> report_;
};

} // namespace gpulab
