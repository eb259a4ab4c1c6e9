#pragma once

#include "compiler/glsl/glsl_source.h"

namespace gpulab {

/// The memory that guarded kernels share with the host while they run.
struct GuardMemory {
    std::uint32_t stop = 0; ///< The host sets it when time is up.
    /// Set by a thread that was cut short. The low 16 bits number the loop to blame, from 1.
    std::uint32_t report = 0;
    std::uint32_t pass = 0;    ///< The reporting pass, as given in its uniform.
    std::uint32_t two = 2;     ///< A loop bound that the compiler cannot see through.
    std::uint32_t looping = 0; ///< Set on a CPU by a thread that has run long.
    std::uint32_t limitMs = 0; ///< For OpenCL on a GPU, whose kernels keep their own time.
};
constexpr const char* guardBlockName = "gpulab_Guard";
constexpr const char* guardPassUniform = "gpulab_pass";

enum class GuardStyle {
    Gpu,
    Cpu,    ///< A software renderer.
    Capped, ///< One that silently ends all loops after 65,535 iterations.
};

/// Adds the guard to every loop, and their places to `loops`, whose indices number them.
/// docs/architecture.md explains the method.
StageSource withLoopGuard(StageSource source, GuardStyle style, std::vector<Location>& loops);

/// Rewrites each loop to call `enter(id)` before it and `check(condition, id)` as its condition.
/// The calls come from the given patterns, in which `{id}` and `{kind}` (`thread` or `group`) are replaced,
/// and `{condition}` stands for the loop's own.
void instrumentLoops(MappedSource& code, const std::string& enter, const std::string& check,
                     std::vector<Location>& loops);

} // namespace gpulab
