#pragma once

#include "sim/dispatch.h"
#include "sim/run/program.h"
#include "sim/run/unset_values.h"
#include "sim/run/wavefront.h"

namespace gpulab::sim {

/// Runs the groups of one dispatch.
class Machine final : public Group {
public:
    Machine(const Kernel& kernel, const Dispatch& dispatch, Observer& observer);
    Outcome run();

    Uint3 id() const override { return coordinatesOf(group_, dispatch_.groups); }
    std::uint64_t index() const override { return group_; }
    std::span<const char> memory(ObjectId object) const override { return memory_[object]; }
    Lanes active() const override { return front_.active(); }
    bool finished(Lane lane) const override;
    std::vector<Variable> variables(Lane lane, int up) const override;

private:
    std::uint32_t* row(Reg reg) const { return rowZero_ + reg * static_cast<std::ptrdiff_t>(stride_); }
    std::uint64_t number(Reg reg, Lane lane, bool wide) const {
        return row(reg)[lane] | (wide ? std::uint64_t{row(reg + 1)[lane]} << 32 : 0);
    }
    void setNumber(Reg reg, Lane lane, bool wide, std::uint64_t bits) {
        row(reg)[lane] = static_cast<std::uint32_t>(bits);
        if (wide)
            row(reg + 1)[lane] = static_cast<std::uint32_t>(bits >> 32);
    }
    /// The lanes that `keep` accepts. The list lasts until `store` is used again.
    template <class Keep>
    static Lanes filter(Lanes lanes, std::vector<Lane>& store, Keep keep) {
        store.clear();
        std::copy_if(lanes.begin(), lanes.end(), std::back_inserter(store), keep);
        return store;
    }

    // machine.cpp
    void runGroup();
    void execute(const Instruction& instruction);
    void compute(const Instruction& instruction);
    void findNans(const Instruction& instruction);
    void clear(Reg first, std::size_t count);
    void traceLine(const Instruction& instruction);
    void beforeNextRound(Pc loopStart);
    void reportProgress();
    [[noreturn]] void stop(Ending ending, SiteId site = noSite, std::string message = {});

    // machine_state.cpp
    void bindMemory();
    void setUniform(std::string_view path, std::string_view bytes);
    void setBuiltIns(bool perGroup);
    void resetGroup();
    void requireBound(ObjectId object, SiteId site);

    // memory_access.cpp
    std::uint32_t lengthOf(const Address& address, const Index& index) const;
    /// Fills `offsets_`, reports the lanes that are out of bounds, and returns the others.
    Lanes locate(const Address& address, AccessKind kind, SiteId site);
    Lanes dropOutOfBounds(const Address& address, AccessKind kind, SiteId site);
    std::string elementName(const Address& address, std::size_t indices, Lane lane) const;
    void load(const Instruction& instruction);
    void store(const Instruction& instruction);
    void atomic(const Instruction& instruction, MemoryAccess access);
    /// Room for the `before` and `after` of an access.
    std::pair<std::uint32_t*, std::uint32_t*> scratch(std::size_t words);
    const std::uint32_t* offsetsPlus(std::uint32_t bytes, Lanes lanes);

    // image_access.cpp
    Lanes locate(const Texel& texel, AccessKind kind, SiteId site);
    /// Reports the loads of the texels at `offsets_`.
    void reportTexelLoads(const Texel& texel, SiteId site, Lanes lanes);
    void imageLoad(const Instruction& instruction);
    void imageStore(const Instruction& instruction);
    void imageAtomic(const Instruction& instruction);
    void imageSize(const Instruction& instruction);
    void sample(const Instruction& instruction);

    // subgroups.cpp
    void fold(const Instruction& instruction);
    void shuffle(const Instruction& instruction);

    const Kernel& kernel_;
    const Program& program_;
    const Dispatch& dispatch_;
    Observer& observer_;
    Outcome outcome_;
    std::uint64_t groupsToRun_;

    std::size_t stride_;
    std::vector<std::uint32_t> registers_;
    std::uint32_t* rowZero_;
    std::vector<std::span<char>> memory_; ///< This and the next three go by ObjectId.
    std::vector<std::string> ownMemory_;
    std::vector<const Image*> images_;
    std::vector<bool> bound_;

    std::uint64_t group_ = 0;
    Wavefront front_;
    Pc pc_ = 0;
    std::uint64_t stepsBeforeGroup_ = 0;
    std::uint64_t nextReport_ = 0;
    Pc outermostLoop_ = 0; ///< Of those that went round since the budget was nearly spent.
    std::optional<UnsetValues> unset_;
    bool watchesNans_ = false;
    std::optional<Lane> traced_;
    SiteId tracedSite_ = noSite;
    Pc tracedPc_ = 0;

    std::vector<std::uint32_t> offsets_, shiftedOffsets_, scratch_;
    std::vector<Lane> good_, bad_;
};

} // namespace gpulab::sim
