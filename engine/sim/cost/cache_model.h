#pragma once

#include "sim/cost/warp_request.h"
#include "sim/cost/workload.h"

namespace gpulab::sim {

/// Follows one group at a time through its share of L1, and notes what it is the first to touch.
class CacheModel {
public:
    explicit CacheModel(double l1Bytes);

    /// With `isProbe`, the group only looks for the blocks of the last one that was not.
    void beginGroup(bool isProbe);
    /// All warps make one instruction's requests at about the same time.
    void beginInstruction() { instructionStart_ = clock_; }
    /// `cached` if it is a load that L1 may serve.
    GroupTrace::Fetch::From request(const WarpRequest& request, ObjectId object, bool cached,
                                    TrafficTally& traffic);

    /// How many of that group's blocks the probes have touched too.
    double blocksShared(ObjectId object) const { return object < shared_.size() ? shared_[object] : 0; }

private:
    struct Entry {
        std::uint32_t line = 0;
        std::uint32_t usedAt = 0, filledAt = 0;
        std::uint16_t object = 0, group = 0;
        std::uint8_t held = 0;    ///< Sectors in L1,
        std::uint8_t touched = 0; ///< and blocks.
    };

    Entry& entryOf(ObjectId object, std::uint32_t line);
    void probe(const WarpRequest& request, ObjectId object);
    bool isStillHeld(const Entry& entry);

    double l1Lines_;
    std::vector<Entry> entries_; ///< Lines with the same hash put each other out.
    std::vector<double> shared_;
    std::uint32_t clock_ = 1; ///< Counts the lines that have come in.
    std::uint32_t instructionStart_ = 0;
    std::uint16_t group_ = 0;
    bool probing_ = false;
    double luck_ = 0;
};

} // namespace gpulab::sim
