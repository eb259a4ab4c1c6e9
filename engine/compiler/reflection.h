#pragma once

#include "base/data.h"
#include "base/diagnostic.h"
#include "base/text.h"
#include "base/texture_format.h"

#include <array>

namespace gpulab {

struct Access {
    bool reads = true;
    bool writes = true;
    bool atomic = false;

    void add(const Access& more) {
        *this = {reads || more.reads, writes || more.writes, atomic || more.atomic};
    }
};

/// A storage block or a uniform block.
struct BlockInfo {
    std::string name;
    std::string instance;
    bool storage = true;
    Layout layout; ///< A struct. An open-ended array has length 0.
    Access access;
    bool raw = false;        ///< Its words may mean anything, as those of a ByteAddressBuffer.
    std::string counts;      ///< The HLSL buffer whose counter this is.
    bool startsFull = false; ///< Of a counter: its buffer is consumed.

    /// The names by which it finds its resource: instance, block, and only member or open-ended array.
    Names bindingNames() const;
    /// The block as a resource. The count is 0 if the block leaves it open.
    Shape shape() const;
};

/// The buffer of one uint that holds an HLSL buffer's hidden counter.
inline std::string counterName(const std::string& buffer) {
    return buffer + "_counter";
}

/// An image or a sampler.
struct ImageInfo {
    std::string name;
    bool sampled = false;
    std::optional<TextureKind> kind = TextureKind::Flat; ///< None for one that gpulab lacks.
    Scalar scalar = Scalar::F32;                         ///< F32, I32 or U32: what the kernel reads.
    std::string format;                                  ///< An image's layout qualifier, if known.
    Access access;
    bool shadow = false; ///< It compares, as `sampler2DShadow` does.
    std::string sampler; ///< The HLSL one that goes with it.
};

struct VariableInfo {
    std::string name;
    std::string typeName;
    int location = -1;
};

/// Of an OpenCL or CUDA kernel. A CUDA struct gives one for each of its parts, such as `matrix.width`.
struct KernelArgument {
    enum class Kind { Buffer, Local, Image, Value, Unsupported };
    std::string name;
    std::string typeName; ///< Without a pointer's star.
    Kind kind = Kind::Value;
    std::optional<Layout> layout; ///< Of a scalar or vector, or of what the pointer points to.
    bool reads = true;
    bool writes = false;
    /// Where it lies among the parameters. An `extern __shared__` array is none of them.
    std::optional<std::size_t> parameter;
    std::size_t offset = 0;
};

/// A `__device__` or `__constant__` variable.
struct KernelVariable {
    std::string name;
    std::string symbol;
    Layout layout;
    std::string initial; ///< Its bytes.
    bool writable = false;
};

std::optional<TextureKind> kindOfOpenClImage(const std::string& typeName);
std::string whyUnsupported(const KernelArgument& argument);

/// One kernel of an OpenCL or CUDA file.
struct EntryPoint {
    std::string name;
    std::vector<KernelArgument> arguments;
    std::array<std::size_t, 3> requiredGroup{}; ///< Zero without reqd_work_group_size.
    std::size_t ownLocalBytes = 0;
    bool guarded = false;

    // Only from clang:
    struct Parameter {
        std::string name;
        Layout layout;
    };
    std::string symbol;
    Location where;
    std::vector<Parameter> parameters;
    std::vector<KernelVariable> variables;
    std::optional<Diagnostic> unsupported; ///< What the simulator cannot run in it.
};

/// An empty name stands for the only one. `namedAt` is the place for errors.
const EntryPoint& findEntry(const std::vector<EntryPoint>& entries, const std::string& name,
                            const std::string& file, const Location& namedAt);

/// What a kernel takes and gives.
/// The subgroups that a kernel can run in, from HLSL's `[WaveSize]`.
struct WaveSizes {
    int least = 4;
    int most = 128;

    int nearest(int size) const { return std::clamp(size, least, most); }
};

struct Reflection {
    std::array<unsigned, 3> groupSize{};
    std::vector<BlockInfo> blocks;
    std::vector<ImageInfo> images;
    std::vector<VariableInfo> uniforms;
    std::vector<VariableInfo> inputs;
    std::vector<VariableInfo> outputs;
    bool subgroups = false; ///< It uses GL_KHR_shader_subgroup.
    bool isPacked = false;  ///< A block has the scalar layout, and std430 would differ from that.

    /// Takes in another stage's or node's blocks and images. Their uses of a shared one add up.
    void add(const Reflection& other);
};

Reflection reflectSpirv(const std::vector<std::uint32_t>& spirv);

} // namespace gpulab
