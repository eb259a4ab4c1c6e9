#include "sim/check/race_advice.h"

namespace gpulab::sim {
namespace {

using Gap = RaceShape::Gap;

std::string atomicAddOf(const RaceShape& race) {
    if (race.language == Language::Glsl)
        return race.memory == MemoryClass::Image ? "imageAtomicAdd" : "atomicAdd";
    return race.language == Language::Hlsl   ? "InterlockedAdd"
           : race.language == Language::Cuda ? "atomicAdd"
                                             : "atomic_add";
}

std::string glslFenceOf(const RaceShape& race) {
    return race.memory == MemoryClass::Image ? "memoryBarrierImage()" : "memoryBarrierBuffer()";
}

/// One that orders the accesses whichever comes first.
std::string barrierOf(const RaceShape& race) {
    const bool shared = race.memory == MemoryClass::Shared;
    if (race.language == Language::Cuda)
        return race.alsoAcrossWarps ? "__syncthreads()" : "__syncwarp()";
    if (race.language == Language::OpenCl)
        return shared ? "barrier(CLK_LOCAL_MEM_FENCE)" : "barrier(CLK_GLOBAL_MEM_FENCE)";
    if (race.language == Language::Hlsl)
        return shared ? "GroupMemoryBarrierWithGroupSync()" : "DeviceMemoryBarrierWithGroupSync()";
    return shared ? "barrier()" : glslFenceOf(race) + " and barrier()";
}

std::string causeOf(const RaceShape& race) {
    switch (race.gap) {
    case Gap::NoBarrier:
        return race.language == Language::Cuda && !race.alsoAcrossWarps
                   ? "; the threads of a warp do not always run in step, even with volatile"
                   : " with no barrier between";
    case Gap::Groups: return "; groups run in any order, and no barrier reaches across them";
    case Gap::Nodes: return "; the nodes of one level run at the same time";
    case Gap::WeakBarrier: break;
    }
    if (race.language == Language::OpenCl)
        return "; the barrier between lacks the flag for this memory";
    if (race.language != Language::Hlsl)
        return "; barrier() orders only shared memory";
    return race.memory == MemoryClass::Shared ? "; the barrier between does not order groupshared memory"
                                              : "; the barrier between does not order buffers and textures";
}

std::string remedyAcrossGroups(const RaceShape& race) {
    const char* step = race.gap == Gap::Nodes ? "node" : "pass";
    const bool reads = race.earlier == AccessKind::Load || race.later == AccessKind::Load;
    if (race.earlier != AccessKind::Atomic && race.later != AccessKind::Atomic)
        return reads ? fmt::format("Write to another {} than you read, and read it in a later {}",
                                   race.memory == MemoryClass::Image ? "image" : "buffer", step)
                     : fmt::format("Give each thread its own element, or move one write to a later {}", step);
    return reads ? fmt::format("Read the final value in a later {}; a value so far can come from {} of 0",
                               step, atomicAddOf(race))
                 : fmt::format("Move the plain write to an earlier {}", step);
}

std::string remedyOf(const RaceShape& race) {
    if (race.gap == Gap::WeakBarrier && !race.alsoAcrossGroups)
        return race.language == Language::OpenCl ? "Use " + barrierOf(race)
               : race.language == Language::Hlsl
                   ? "Use AllMemoryBarrierWithGroupSync()"
                   : fmt::format("The writer needs {} before it", glslFenceOf(race));
    if (race.sameLine && race.bothWrite)
        return fmt::format(
            "Give each thread its own element; or, to combine integers, use an atomic such as {}",
            atomicAddOf(race));
    if (race.gap == Gap::Groups || race.gap == Gap::Nodes)
        return remedyAcrossGroups(race);
    if (race.alsoAcrossGroups)
        return "It races between groups too, which no barrier orders. " + remedyAcrossGroups(race);
    if (race.sameLine && (race.earlier == AccessKind::Load || race.later == AccessKind::Load))
        return fmt::format(
            "Read into a variable first, and put {} before and after the write, where all threads reach it",
            barrierOf(race));
    return fmt::format("Put {} between the two, where all threads reach it", barrierOf(race));
}

} // namespace

std::string causeAndRemedy(const RaceShape& race) {
    return causeOf(race) + ". " + remedyOf(race);
}

} // namespace gpulab::sim
