#pragma once

#include "compiler/reflection.h"
#include "device/memory.h"

/// The work that a Device is given. The runtime has checked all of it.
namespace gpulab {

struct Sampler {
    bool linear = false;
    Wrap wrap = Wrap::Clamp;
    /// For a shadow sampler, when the given depth passes: 1 if less than the texel, 2 if equal and 4 if
    /// greater.
    std::optional<int> passes;
    bool mipmaps = false; ///< Else it keeps to level 0.
    auto operator<=>(const Sampler&) const = default;
};

/// What a pipeline's names stand for. A device ignores the names that the pipeline lacks.
struct Bindings {
    struct Block {
        std::string name;
        Memory* memory = nullptr;
        std::string
            constants; ///< Of a uniform block or a variable without memory. A pointer without is null.
        std::size_t localBytes = 0; ///< Of a `local` pointer or an `extern __shared__` array.
        std::size_t offset = 0;     ///< Of a pointer, in bytes.
    };
    struct Texture {
        std::string name;
        Memory* memory = nullptr;
        std::optional<Sampler> sampler; ///< None for an image.
    };
    struct Uniform {
        std::string name;
        Scalar scalar = Scalar::U32;
        std::vector<double> numbers; ///< Matrices go by column.
    };
    std::vector<Block> blocks;
    std::vector<Texture> textures;
    std::vector<Uniform> uniforms;
    std::uint32_t tag = 0; ///< Comes back in a StoppedLoop.
};

/// Back to back. A bool takes 4 bytes.
std::string bytesOf(const Bindings::Uniform& uniform);

using Groups = std::array<std::uint64_t, 3>;

struct DispatchSize {
    Groups groups{1, 1, 1};
    // OpenCL and CUDA only:
    const EntryPoint* entry = nullptr;
    std::array<std::size_t, 3> groupSize{}; ///< All 0 lets the driver choose; `groups` then counts threads.
    std::size_t axes = 3;
    bool prints = true; ///< Else a device may keep `printf` quiet.
};

/// Counts the primitives that one draw emits.
class PrimitiveCounter {
public:
    virtual ~PrimitiveCounter() = default;
    /// Waits for the draw.
    virtual std::uint64_t read() const = 0;
    /// As 32 bits, without waiting.
    virtual void copyTo(Memory& buffer, std::size_t offset) const = 0;
};

struct Draw {
    struct Attribute {
        int location = 0;
        Memory* buffer = nullptr;
        Field field;          ///< Its offset counts from the start of the buffer.
        bool integer = false; ///< Else the shader gets floats.
    };
    std::vector<Memory*> targets; ///< Without any, nothing is rasterised.
    std::optional<int> layer;     ///< Of the targets, if the draw has no say in it.
    Memory* depth = nullptr;
    std::array<int, 4> viewport{};
    Blend blend = Blend::None;

    PrimitiveTopology topology = PrimitiveTopology::Triangles;
    int vertices = 3;
    int instances = 1;
    std::vector<Attribute> attributes;
    Memory* indices = nullptr;

    Memory* captured = nullptr; ///< Its elements get the emitted vertices.
    int capturedCorners = 0;
    PrimitiveCounter* counter = nullptr;
};

} // namespace gpulab
