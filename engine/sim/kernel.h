#pragma once

#include "base/layout.h"
#include "compiler/language.h"
#include "compiler/source/mapped_source.h"

#include <array>
#include <map>
#include <memory>

namespace gpulab::ir {
struct Module;
}

/// Runs compute kernels and fragment shaders on the CPU, and tells an Observer what they do.
namespace gpulab::sim {

using Uint3 = std::array<std::uint32_t, 3>;
using ObjectId = std::uint32_t; ///< An index into `Kernel::objects`.
using SiteId = std::uint32_t;   ///< An index into `Kernel::sites`.
constexpr SiteId noSite = ~SiteId{0};

/// `Local` is whatever each thread has for itself, and `Uniform` a uniform outside any block.
enum class Space { Buffer, UniformBlock, Uniform, Shared, Image, Sampler, Local };

/// Something that a kernel addresses. Each shared variable is an object of its own.
struct MemoryObject {
    Space space = Space::Buffer;
    std::string name;     ///< As in the GLSL; a block's is its block name. One of an array is `name[2]`.
    std::string instance; ///< A block's instance name, if it has one.
    /// A block's is a struct, whose open-ended array has length 0. Outside blocks there is no padding.
    /// Images and samplers have none.
    Layout layout;
    bool read = false; ///< Whether any code reads it, and any code writes it. Atomics do both.
    bool written = false;
    std::uint32_t narrowest = 4; ///< The fewest bytes that one access has.
};

/// The smallest part of an object that holds `size` bytes at `offset`: `tile[3][17]`, `lights[2].colour`.
/// Not for images and samplers.
std::string describe(const MemoryObject& object, std::size_t offset, std::size_t size = 4);

/// A line of code, as one chain of calls reaches it. So a line may have several sites.
struct Site {
    /// The user's line, without a column. Generated code has the nearest user's line that called it, and
    /// only the file if there is none.
    Location where;
    bool generated = false; ///< The code itself is not the user's.
    std::string function;   ///< The GLSL function that holds the code itself.
    int glslLine = 0;       ///< The code's own line in the MappedSource.
    SiteId caller = noSite; ///< Where `function` was called.
};

struct Program;

/// A fragment shader runs in square tiles of this many pixels a side.
constexpr std::uint32_t tileSide = 16;

/// Ready to simulate. Cheap to keep, and any number of runs may share it.
struct Kernel {
    Language language = Language::Glsl; ///< HLSL has become GLSL by now.
    Uint3 groupSize{1, 1, 1};
    bool fragment = false;             ///< Its groups are tiles, and each four lanes are a quad.
    std::vector<MemoryObject> objects; ///< Only those that `main` can reach.
    std::vector<Site> sites;
    struct Output {
        std::string name;
        int location = 0;
        Layout layout;
    };
    std::vector<Output> outputs; ///< A fragment shader's.
    /// The first thing that the simulator cannot do, by name and line. Such a kernel does not run.
    std::optional<Diagnostic> unsupported;
    std::shared_ptr<const Program> program;

    std::uint32_t threads() const { return groupSize[0] * groupSize[1] * groupSize[2]; }
};

/// `spirv` is what `checkGlsl` makes of `source`.
Kernel decodeKernel(const std::vector<std::uint32_t>& spirv, const MappedSource& source);

/// A pointer's low word above this lies before the start of its memory, and has borrowed from the high word.
constexpr std::uint32_t largestOffset = 0xff000000;

/// What a CUDA or OpenCL kernel learns only at its launch, and its program depends on.
struct LaunchShape {
    std::string symbol;
    Uint3 groupSize{1, 1, 1};
    std::uint32_t axes = 3;
    std::map<std::string, std::size_t> localBytes; ///< By argument.
    /// Of pointer arguments and variables, by name. The high word tells the memory, and the low one the
    /// offset in it. Where the high word is 0 or nothing is given, the memory gets a number of its own.
    std::map<std::string, std::uint64_t> addresses;
    Names nullArguments;
    std::map<std::string, std::string> strayArguments; ///< Each with what it points to, in place of a buffer.
    Names imagesWithoutAlpha;
    Names otherMemories; ///< More buffers, with `addresses`, that only a pointer from memory can lead to.

    auto operator<=>(const LaunchShape&) const = default;
};

/// Its buffers and images go by the names of the arguments and variables, and its uniforms by the
/// parameters'.
Kernel lowerKernel(const ir::Module& module, const LaunchShape& shape);

/// Whether it uses pointers that it finds in memory, and so needs `otherMemories`.
bool followsStoredPointers(const ir::Module& module, const std::string& symbol);

/// The same results sooner, for a run that nobody observes: variables and unused work are gone.
Kernel optimised(Kernel kernel);
/// Closer to what a GPU's compiler makes, and with each value in a register of its own.
Kernel unrolled(Kernel kernel);

/// Where a lane lies in a fragment shader's tile.
constexpr Uint3 pixelInTile(std::uint32_t lane) {
    const std::uint32_t quad = lane / 4;
    return {quad % (tileSide / 2) * 2 + lane % 2, quad / (tileSide / 2) * 2 + lane / 2 % 2, 0};
}

constexpr std::uint32_t laneInTile(std::uint32_t x, std::uint32_t y) {
    return (y / 2 * (tileSide / 2) + x / 2) * 4 + y % 2 * 2 + x % 2;
}

/// A uniform outside any block that the kernel reads, split as OpenGL lists them.
struct UsedUniform {
    std::string path;
    const Layout* layout = nullptr; ///< A number, a vector, a matrix or an array of one of those.
    std::size_t elements = 1;       ///< Of an array, up to the last that is read.
    std::string initial;            ///< The bytes of those.
};

std::vector<UsedUniform> usedUniforms(const Kernel& kernel);

/// Whether a loop looks at what atomics or other groups do, and so may wait for them.
bool mayWait(const Kernel& kernel);

/// Each place that an Outcome may give for a loop.
std::vector<Location> loopsOf(const Kernel& kernel);

/// From a linear index to x, y and z, of which x runs fastest. For threads and groups alike.
Uint3 coordinatesOf(std::uint64_t index, const Uint3& size);

} // namespace gpulab::sim
