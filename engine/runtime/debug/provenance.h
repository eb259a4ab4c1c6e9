#pragma once

#include "runtime/debug/sim_request.h"

#include <span>

namespace gpulab {

struct Build;
class Pass;
class Resource;

/// Follows one element through a frame's swaps and copies, to tell where its value came from.
class Provenance {
public:
    /// Throws if the request names no element of the build.
    Provenance(const SimRequest& request, const Build& build);

    struct Origin {
        std::optional<sim::Writer> writer;
        DispatchInfo dispatch;
        std::string note = "No thread wrote it in this frame: it holds the value that it began with.";
    };

    /// The resources that the pass writes, and whose element may end up in the one asked about.
    std::vector<Resource*> watchedIn(const Pass& pass) const;
    /// The bytes in question, out of all of a watched resource's.
    std::span<const char> partOf(std::span<const char> whole) const { return whole.subspan(offset_, size_); }
    void set(Resource* resource, Origin origin) { origins_[resource] = std::move(origin); }

    /// Takes in what a pass without simulated threads has done, and notes the probe's moment.
    void finishRun(const Pass& pass, int run, bool simulated);
    Origin answer() const;

private:
    Probe probe_;
    Resource* target_ = nullptr;
    std::size_t offset_ = 0;
    std::size_t size_ = 0;
    std::map<Resource*, Origin> origins_;
    std::optional<Origin> atMoment_;
};

} // namespace gpulab
