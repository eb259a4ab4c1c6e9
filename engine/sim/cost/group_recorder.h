#pragma once

#include "sim/cost/cache_model.h"

namespace gpulab::sim {

/// What one group did.
struct GroupRecord {
    struct Count {
        double warps = 0, lanes = 0;
    };
    std::vector<Count> counts; ///< By instruction.
    std::vector<TrafficTally> accesses;
    /// The turns of atomics, by object and cache line.
    std::map<std::pair<ObjectId, std::uint32_t>, double> atomicTurns;
    GroupTrace trace;
    std::uint64_t steps = 0;
};

/// Watches the groups of one launch, and puts back what they wrote when it ends.
class GroupRecorder final : public Observer {
public:
    GroupRecorder(const MachineCode& code, const Dispatch& dispatch, double l1Bytes);
    GroupRecorder(const GroupRecorder&) = delete;
    ~GroupRecorder() override;

    /// Nothing if the group does not end within the budget. See CacheModel for probes.
    std::optional<GroupRecord> record(std::uint64_t group, std::uint64_t budget, bool isProbe = false);

    double span(ObjectId object) const; ///< The bytes within which all groups' accesses lay.
    double size(ObjectId object) const;
    double ownBytes(ObjectId object) const { return targets_[object].ownBytes; }
    const CacheModel& cache() const { return cache_; }
    const Outcome& outcome() const { return outcome_; }

private:
    struct Target {
        std::span<char> bytes;
        const Image* image = nullptr;
        std::uint32_t lowest = ~0U, highest = 0; ///< Cache lines.
        std::uint32_t ownBytes = 0;
    };
    struct Overwritten {
        char* at;
        std::uint32_t word, bytes;
    };

    bool wantsInstructions() const override { return true; }
    void instruction(Pc pc, const LaneMask& lanes) override;
    void addressed(Pc pc, const LaneMask& lanes, const std::uint32_t* offsets) override;
    void access(const MemoryAccess& access) override;

    GroupTrace::Fetch inShared(const WarpRequest& request, Pc pc);
    GroupTrace::Fetch inMemory(const WarpRequest& request, Pc pc);
    GroupTrace::Fetch inOwnArray(const WarpRequest& request, Pc pc);

    const MachineCode& code_;
    Dispatch dispatch_;
    std::vector<Target> targets_; ///< By object.
    CacheModel cache_;
    GroupRecord record_;
    Outcome outcome_;
    std::vector<Overwritten> overwritten_;
};

} // namespace gpulab::sim
