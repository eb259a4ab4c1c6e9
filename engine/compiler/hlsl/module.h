#pragma once

#include "base/sources.h"
#include "compiler/glsl/glsl_source.h"
#include "compiler/hlsl/node_info.h"
#include "compiler/reflection.h"

#include <functional>
#include <memory>

/// The HLSL front end, as the rest of gpulab sees it. Mistakes throw an Error that points into the HLSL.
namespace gpulab::hlsl {

struct Program;

struct Target {
    /// The format of the texture that an `RWTexture` binds to. Without an answer, its type decides.
    std::function<std::string(const std::string& name)> imageFormat;
    /// Without guards, a bad index or divisor is left for the simulator to find. No driver may run that.
    bool guards = true;
    /// The device takes 32-bit denormals for zero, as Direct3D does, so the translation need not see to it.
    bool flushesDenormals = false;
    std::function<bool(const std::string& name)> hasResource = [](auto&&) { return false; };
};

/// One entry point in GLSL, with only what it uses. The text does not depend on the rest of the file or on
/// line numbers, so an edit elsewhere does not change it.
struct Translation {
    /// Without `#version` and `#extension`. A kernel's has its group size and `main`. A node's has
    /// `void gpulab_node()` instead, and calls on shaders/graph/node_interface.md.
    MappedSource code;
    Names extensions;
    /// Its buffers and cbuffers under their GLSL block names, laid out as HLSL lays them out.
    std::vector<BlockInfo> blocks;
    std::vector<Layout> uniforms; ///< Its plain globals, under their HLSL names.
    /// From the GLSL name of each block, texture and uniform to the HLSL name by which it binds.
    std::map<std::string, std::string> bindingNames;
    std::map<std::string, std::string> samplers; ///< From the GLSL name of a texture to its HLSL sampler.
    /// The places that a node's calls to the scheduler number, from 0.
    std::vector<Location> sites;
    WaveSizes waveSizes;
    bool synchronises = false; ///< It has a barrier, or allocates group records.
};

/// A checked file.
class Module {
public:
    Module(const std::string& path, Sources& sources, const Defines& defines, const Location& namedAt = {},
           const std::string& prelude = "");

    const Diagnostics& warnings() const;
    const std::vector<NodeInfo>& nodes() const;
    /// The functions with `[numthreads]` that are no nodes.
    Names kernelNames() const;

    Translation translateNode(std::size_t index, const Target& target) const;
    /// An empty `entry` means the only kernel, or else the one called `main`.
    Translation translateKernel(const std::string& entry, const Target& target,
                                const Location& namedAt = {}) const;

private:
    std::shared_ptr<const Program> program_;
};

bool isHlslFile(const std::string& path);

} // namespace gpulab::hlsl
