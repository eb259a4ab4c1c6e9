#pragma once

#include "sim/cost/tally.h"
#include "sim/observer.h"

#include <array>
#include <set>

namespace gpulab::sim {

constexpr std::uint32_t warpLanes = 32;

/// The parts of a multiprocessor that warps take turns at.
enum class Unit {
    Issue,
    Integer,
    Multiply,
    Special,
    Fp64,
    Shuffle,
    Bank,
    SharedAtomic,
    Texture,
    Image,
    Barrier
};

using Work = Tally<Unit, Unit::Barrier>;

/// What a GPU's compiler would make of one of the interpreter's instructions.
struct MachineInstruction {
    /// A part of an access that the hardware makes at once.
    struct Piece {
        std::uint32_t offset = 0;
        std::uint32_t bytes = 4;
    };
    /// How many of each latency lie between its operands and its result.
    struct Delay {
        float arithmetic = 0, special = 0, fp64 = 0, shuffle = 0, fence = 0;
    };

    Work work; ///< For each warp.
    Delay delay;
    double flops = 0, integerOperations = 0; ///< Of the source, for each thread.
    /// It is issued as often as this one runs: one before its loop, or the branch that it is predicated on.
    Pc issuedWith = 0;
    bool hoisted = false;
    /// For a branch: nothing is scheduled across it in one of so many runs. 0 if it became predicates.
    std::uint8_t stallsEvery = 0;
    std::uint32_t line = 0; ///< In `MachineCode::lines`.
    Regs inputs;
    std::uint32_t results = 0;

    std::vector<Piece> pieces;   ///< None if it does not go to memory after all.
    std::uint32_t access = 0;    ///< In `MachineCode::accesses`.
    std::uint64_t usedWords = 0; ///< A bit for each of the result's first words.
    bool counts = false;         ///< An atomic that adds 1, and whose result is unused.
};

/// The accesses of one kind that a line makes to one object.
struct AccessSite {
    std::uint32_t line = 0;
    ObjectId object = 0;
    AccessKind kind = AccessKind::Load;
    bool operator==(const AccessSite&) const = default;
};

/// An estimate of a kernel's machine code. The rules follow what NVIDIA's OpenGL driver makes of
/// microbenchmarks, with robust buffer access.
struct MachineCode {
    explicit MachineCode(const Kernel& decoded);

    Kernel kernel; ///< Unrolled.
    std::vector<MachineInstruction> prologue, code;
    std::vector<std::vector<Location>>
        lines; ///< Each with the user's lines that led to it, inner ones first.
    std::vector<AccessSite> accesses;
    int registers = 0;
    std::size_t sharedBytes = 0;
    bool hasBarriers = false;
    std::set<ObjectId> steering; ///< The objects whose contents decide a branch or an address.

    std::uint32_t warps() const { return (kernel.threads() + warpLanes - 1) / warpLanes; }
};

} // namespace gpulab::sim
