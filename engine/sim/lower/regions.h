#pragma once

#include "sim/lower/word_emitter.h"

namespace gpulab::sim {

/// Something that a pointer can point into.
struct Region {
    RegionId id = 0;
    std::string name;
    std::uint32_t tag = 0; ///< The high word of its addresses.
    /// None for a function or a sampler; and for a thread's own variable, until an index reaches into it.
    TextureKind imageKind = TextureKind::Flat;
    std::optional<ObjectId> object;
    std::size_t size = 0; ///< 0 if only the launch knows.
    std::uint32_t elementBytes = 4;

    // A thread's own variable lies in registers.
    const ir::Type* ownType = nullptr;
    Reg base = 0;
    std::uint32_t wordBytes = 4;
    std::int32_t read = -1; ///< For `Instruction::read`.
    bool isWritten = false; ///< By the code so far.

    std::string stray; ///< What an argument points to, if that is no memory of the device's.
    std::string text;  ///< The bytes of a constant.
    const ir::Function* function = nullptr;
    std::optional<std::uint32_t> sampler;

    std::size_t words() const { return (size + wordBytes - 1) / wordBytes; }
};

/// The regions that exist at the place that is being lowered.
class Regions {
public:
    Regions(const ir::Module& module, const LaunchShape& shape, PointerFacts& facts, WordEmitter& emitter,
            Kernel& kernel, Program& program)
        : module_(module), shape_(shape), facts_(facts), emitter_(emitter), kernel_(kernel),
          program_(program) {}

    Region& addObject(RegionId id, Space space, const std::string& name, Layout layout,
                      const std::string& initial = "");
    /// An array of the element, whose length the launch gives.
    Region& addArray(RegionId id, Space space, const std::string& name, const std::optional<Layout>& element);
    Region& addLocal(RegionId id, const ir::Type& type);
    /// Under the name by which the launch knows it. Refuses nothing yet, since its use has the better line.
    void addGlobal(const ir::Global& global, const std::string& name, const std::string& dynamicSharedName);
    void remove(RegionId id) { regions_.erase(id); }

    Words addressOf(const Region& region, std::uint32_t offset = 0);
    /// Where the launch says that the argument points.
    Words addressOfArgument(const Region& region);
    /// To a card's compiler the group's size is no constant, so it comes as a uniform does.
    Words addressOfGroupSize();
    Words addressOfSymbol(const std::string& symbol);
    Words addressOfSampler(std::uint32_t flags);

    /// Each that the pointer may be in, once.
    std::vector<Region*> targetsOf(const Pointee& pointee);
    /// Null unless it can be in just one.
    Region* onlyTargetOf(const Words& pointer);
    ObjectId objectOf(Region& region);

private:
    Region& add(RegionId id, const std::string& name);

    const ir::Module& module_;
    const LaunchShape& shape_;
    PointerFacts& facts_;
    WordEmitter& emitter_;
    Kernel& kernel_;
    Program& program_;
    std::map<RegionId, Region> regions_;
    std::map<std::string, RegionId> symbols_;
    std::map<std::string, std::string> refusals_; ///< By symbol.
    bool hasOtherMemories_ = false;
};

/// The size of the smallest number among some of a type's bytes, up to 4.
std::uint32_t narrowestIn(const ir::Type& type, std::uint64_t from, std::uint64_t to);

} // namespace gpulab::sim
