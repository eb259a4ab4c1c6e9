#pragma once

#include "sim/lower/regions.h"

namespace gpulab::sim {

/// A pointer as one access uses it.
struct Target {
    Words pointer;
    std::uint32_t alignment = 1; ///< That the code counts on.
    bool isVolatile = false;
};

/// The same pointer, some bytes further on.
Words advanced(Words pointer, std::int64_t bytes, std::optional<Pointee::Term> term = std::nullopt);

/// Turns an access through a pointer into one of the interpreter's for each region that it may be in.
class Accesses {
public:
    Accesses(Regions& regions, PointerFacts& facts, WordEmitter& emitter, Kernel& kernel, Program& program)
        : regions_(regions), facts_(facts), emitter_(emitter), kernel_(kernel), program_(program) {}

    Words load(const Target& from, const Pieces& pieces);
    void store(const Target& to, const Pieces& pieces, const Words& words);
    /// The instruction has all but its address and its result.
    Number atomic(const Words& pointer, Scalar type, Instruction instruction);
    void copy(const Target& to, const Target& from, const Word& bytes);
    void fill(const Target& to, const Word& byte, const Word& bytes);

private:
    /// `index * stride + offset` bytes into a region. Without a stride there is no index.
    struct Place {
        Number index;
        std::uint64_t stride = 0;
        std::int64_t offset = 0;
        bool isSigned = true;
    };

    void forEachRegion(const Words& pointer, AccessKind kind,
                       const std::function<void(Region&, bool isOnly)>& access);
    bool allows(const Region& region, AccessKind kind) const;
    Place placeOf(const Target& target, const Region& region);
    std::uint32_t addressOf(Region& region, Place place, Piece span, const Target& target, AccessKind kind,
                            const Words& stored = {});
    Pieces cellsOf(const Region& region, const Place& place, const Pieces& pieces, std::uint32_t alignment);
    /// Loads the cells, or stores these words in them.
    Words transfer(Region& region, const Place& place, const Target& target, const Pieces& cells,
                   const Words* stored);
    Pieces piecesToCopy(std::initializer_list<const Target*> sides, std::uint32_t bytes);

    Regions& regions_;
    PointerFacts& facts_;
    WordEmitter& emitter_;
    Kernel& kernel_;
    Program& program_;
};

} // namespace gpulab::sim
