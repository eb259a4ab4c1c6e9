#pragma once

#include "compiler/glsl/glsl_source.h"
#include "compiler/reflection.h"
#include "compiler/shader.h"

#include <memory>

namespace gpulab {

struct PipelineDesc {
    /// With all instrumentation. A fragment stage alone covers the viewport.
    std::vector<StageSource> stages;
    /// Of the last stage, if glslang has seen just this text.
    std::shared_ptr<const std::vector<std::uint32_t>> spirv;
    Names captured;                           ///< The outputs that a draw records, one after another.
    bool guard = false;                       ///< For OpenCL and CUDA, whose devices add the loop guard.
    bool flushesDenormals = false;            ///< The code counts on it.
    int subgroupSize = 32;                    ///< Only the virtual GPU has a choice.
    std::shared_ptr<const ir::Module> module; ///< Of OpenCL or CUDA, for the virtual GPU.
    std::string ptx;
};

/// A uniform outside any block, a texture, a vertex attribute or a fragment output.
struct PipelineVariable {
    std::string name;
    int location = -1;
    Scalar scalar = Scalar::F32;
    int rows = 1;
    int columns = 1;
    int length = 1; ///< Of an array, up to the last element in use.
    std::vector<double> initial;
    bool isArray = false;

    std::size_t numbers() const { return static_cast<std::size_t>(rows) * columns * length; }
};

/// A shader that one device has built. The lists have only what its compiler found a use for.
class Pipeline {
public:
    virtual ~Pipeline() = default;

    Names blocks; ///< One of an array is `name[2]`, as with textures.
    std::vector<PipelineVariable> textures;
    std::vector<PipelineVariable> uniforms;
    std::vector<PipelineVariable> attributes;
    std::vector<PipelineVariable> outputs;
    int emittedCorners = 0;          ///< Of a geometry stage's primitives.
    std::vector<EntryPoint> entries; ///< As an OpenCL driver sees them.
    std::vector<Location> loops;     ///< Those that the device guards by itself, by number from 1.

    /// The driver's own reflection, for a kernel that glslang rejects. It knows less: every access counts
    /// as a read and a write, and nested structs are flattened.
    virtual Reflection introspect(const std::vector<StageSource>&) const { return {}; }
};

} // namespace gpulab
