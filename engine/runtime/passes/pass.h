#pragma once

#include "lesson/lesson.h"
#include "runtime/resource.h"

namespace gpulab {

class Builder;
class Frame;
class Devices;
struct Kernel;

/// Thrown out of a frame that has to start again: a queue has grown, or a pass has moved to the virtual GPU.
struct RunAgain {};

/// A step of the frame, ready to run. `Frame::run` deals with `when`, `once`, timing and probes.
class Pass {
public:
    Pass(const PassSpec& spec, Builder& builder);
    virtual ~Pass() = default;

    /// Its work on a device goes inside `Frame::on`.
    virtual void execute(Frame& frame) = 0;
    /// The memory traffic of the latest run: each resource that it used, once for a read and once for a
    /// write.
    virtual double bytesMoved() const;
    /// A graph has one for each node, and any other pass with kernels only number 0.
    virtual const Kernel* kernel(std::size_t /*number*/) const { return nullptr; }
    /// From now on. Throws CannotRun.
    virtual void moveToVirtualGpu(Devices&, const std::string& /*why*/) {}
    /// Empty outside a work graph.
    virtual std::string nodeName(const Kernel&) const { return ""; }

    /// Whether it holds other passes, and so does its own counting and timing.
    virtual bool isLoop() const { return false; }

    virtual std::span<const std::unique_ptr<Pass>> children() const { return {}; }
    const PassSpec& spec() const { return spec_; }
    /// Its place among `allPasses`.
    std::size_t index() const { return index_; }
    /// Its kernel, or else its place in lesson.json.
    const Location& where() const { return where_; }
    const std::string& activity() const { return activity_; }
    const std::vector<Resource*>& reads() const { return reads_; }
    const std::vector<Resource*>& writes() const { return writes_; }
    /// Null for a data pass, which works wherever the contents are.
    Device* device() const { return device_; }
    const std::string& whyVirtual() const { return whyVirtual_; }
    bool hasLoops() const { return hasLoops_; }

    /// A resource that must be on the pass's device before it runs.
    struct Need {
        Resource* resource;
        bool writes;
        bool linear;
    };
    const std::vector<Need>& needs() const { return needs_; }
    Home homeOf(const Need& need) const { return {device_, need.linear}; }

    void noteKernel(const Kernel& kernel);
    void noteUse(Resource& resource, bool reads, bool writes);
    /// A use by a kernel.
    void noteNeed(Resource& resource, bool reads, bool writes, bool linear = false);

protected:
    Location where_;

private:
    Device* device_ = nullptr;
    std::string whyVirtual_;
    bool hasLoops_ = false;

    const PassSpec& spec_;
    std::size_t index_;
    std::string activity_;
    std::vector<Resource*> reads_;
    std::vector<Resource*> writes_;
    std::vector<Need> needs_;
};

using Passes = std::vector<std::unique_ptr<Pass>>;

std::unique_ptr<Pass> makePass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder);
std::unique_ptr<Pass> makeCPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const DrawSpec& draw, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const GraphSpec& graph, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const ClearSpec& clear, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const CopySpec& copy, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const SwapSpec& swap, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const MipmapsSpec& mipmaps, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const LoopSpec& loop, Builder& builder);

} // namespace gpulab
