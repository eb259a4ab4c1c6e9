#pragma once

#include "lesson/lesson.h"
#include "runtime/resource.h"

namespace gpulab {

class Builder;
class Frame;
struct Kernel;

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
    /// Where the guarded loop with this number stands, in a graph's node or else in kernel 0.
    virtual Location loopLocation(std::size_t /*number*/, std::size_t /*kernel*/) const { return where_; }
    /// Empty outside a work graph.
    virtual std::string nodeName(const Kernel&) const { return ""; }

    /// Whether it holds other passes, and so does its own counting and timing.
    virtual bool isLoop() const { return false; }

    const PassSpec& spec() const { return spec_; }
    /// Its place among `allPasses`.
    std::size_t index() const { return index_; }
    /// Its kernel, or else its place in lesson.json.
    const Location& where() const { return where_; }
    const std::string& activity() const { return activity_; }
    const std::vector<Resource*>& reads() const { return reads_; }
    const std::vector<Resource*>& writes() const { return writes_; }
    bool guarded() const { return guarded_; }
    /// Whether its work on the OpenGL device ends with a memory barrier.
    bool endsWithBarrier() const { return endsWithBarrier_; }

    /// A resource that must be in a certain place before the pass runs.
    struct Need {
        Resource* resource;
        Place place;
        bool writes;
    };
    const std::vector<Need>& needs() const { return needs_; }

    /// Data passes name no place: they work wherever the contents are.
    void noteUse(Resource& resource, bool reads, bool writes, std::optional<Place> place = {});

protected:
    Location where_;
    bool guarded_ = false;
    bool endsWithBarrier_ = false;

private:
    const PassSpec& spec_;
    std::size_t index_;
    std::string activity_;
    std::vector<Resource*> reads_;
    std::vector<Resource*> writes_;
    std::vector<Need> needs_;
};

using Passes = std::vector<std::unique_ptr<Pass>>;

std::unique_ptr<Pass> makePass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder);
std::unique_ptr<Pass> makeOpenClPass(const PassSpec& spec, const ComputeSpec& compute, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const DrawSpec& draw, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const GraphSpec& graph, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const ClearSpec& clear, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const CopySpec& copy, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const SwapSpec& swap, Builder& builder);
std::unique_ptr<Pass> makePass(const PassSpec& spec, const LoopSpec& loop, Builder& builder);

} // namespace gpulab
