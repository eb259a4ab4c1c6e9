#pragma once

#include "base/texture_format.h"
#include "sim/kernel.h"

#include <functional>
#include <map>
#include <span>

namespace gpulab::sim {

/// A texture of any kind.
struct Image {
    /// Packed texels of `format->channels` times `format->scalar`. The row with y = 0 comes first, and
    /// one layer follows another, and then one level.
    std::span<char> bytes;
    const TextureFormat* format = nullptr;
    int width = 0;
    int height = 1;
    int layers = 1;
    bool linear = false; ///< The filter and the wrap mode matter to samplers only.
    Wrap wrap = Wrap::Clamp;
    TextureKind kind = TextureKind::Flat;
    int levels = 1;
    bool mipmaps = false;
    int passes = 3; ///< A depth passes if it is less than the texel (1), equal to it (2) or greater (4).

    struct Level {
        std::array<int, 3> sides;
        std::size_t firstTexel = 0;
    };
    Level level(int number) const;

    std::size_t texelBytes() const { return sizeOf(format->scalar) * format->channels; }
};

/// Where a fragment shader's pixels are, and how they reach the targets.
struct Raster {
    std::array<int, 4> viewport{}; ///< x, y, width and height.
    std::array<int, 2> size{};     ///< Of the targets.
    Blend blend = Blend::None;

    /// The groups that cover it.
    Uint3 tiles() const;
};

/// A fragment shader's outputs go to the images of these names, if they are given.
std::string targetName(std::size_t location);

/// What a thread of a CUDA or OpenCL kernel did wrong. The run goes on, unless the listener throws.
struct ThreadFault {
    enum class Kind { Assertion, BadPointer, Misaligned, ReadOutside, WriteOutside };

    Kind kind = Kind::Assertion;
    Location where;
    std::string message;
};

/// One launch. Buffers and images are changed in place, and several names may share the same bytes.
struct Dispatch {
    Uint3 groups{1, 1, 1};
    /// The linear indices of the groups to run, in this order. Empty means all of them.
    std::vector<std::uint64_t> onlyGroups;
    std::map<std::string, std::span<char>> buffers; ///< Storage and uniform blocks, by `MemoryObject::name`.
    std::map<std::string, Image> images;            ///< Samplers too.
    /// By a uniform's name or a path into it, as OpenGL lists them: `scale`, `weights[0]`,
    /// `lights[1].colour`. The bytes are numbers without padding (a bool takes 4, matrices go by columns) and
    /// may run on over later elements. Unknown names are ignored. What is not given keeps its initialiser, or
    /// is 0.
    std::map<std::string, std::string> uniforms;
    Raster raster;
    std::uint32_t subgroupSize = 32; ///< A power of two up to 128. Subgroups are runs of consecutive lanes.

    /// Arithmetic takes denormals for 0, as the device did for which the code was made.
    bool flushesDenormals = false;
    /// The work after which one group gives up. An instruction costs 16, and 1 for each thread that runs it.
    std::uint64_t stepBudget = 4'000'000'000;
    /// Called after each group, and now and then within a long one. Returning false cancels the run.
    std::function<bool(std::uint64_t groupsDone, std::uint64_t groupsToRun)> progress;

    // For CUDA and OpenCL. Any thread may call them, but only one at a time.
    std::function<void(std::string_view)> print;
    std::function<void(const ThreadFault&)> onFault; ///< Only without an observer.

    std::uint64_t groupCount() const { return std::uint64_t{groups[0]} * groups[1] * groups[2]; }
};

enum class Ending {
    Finished,
    Cancelled,  ///< By `Dispatch::progress` or `Observer::satisfied`.
    GaveUp,     ///< A loop used up the step budget.
    Unsupported ///< See `Kernel::unsupported`; or the kernel used a block or an image that was not given.
};

struct Outcome {
    Ending ending = Ending::Finished;
    std::uint64_t groupsDone = 0; ///< Those that ran to their end.
    std::uint64_t steps = 0;      ///< In the units of the budget.
    Location where;               ///< With `message`, for `GaveUp` and `Unsupported`.
    std::string message;
};

class Observer;

/// Runs one group after another. Shared and local variables start as 0.
Outcome simulate(const Kernel& kernel, const Dispatch& dispatch, Observer& observer);
Outcome simulate(const Kernel& kernel, const Dispatch& dispatch);

class ThreadPool;

/// Readings of `now()`. A group that is still in a long loop at the `end` gives up.
struct Deadline {
    double start = 0;
    double end = 0; ///< 0 for never.
};

/// Spreads the groups over the pool's threads, and lets groups that wait for each other take turns. It goes
/// by the deadline, not by `stepBudget`, `progress` or `onlyGroups`.
Outcome runInParallel(const Kernel& kernel, const Dispatch& dispatch, ThreadPool& pool,
                      Deadline deadline = {});

} // namespace gpulab::sim
