#pragma once

#include "compiler/glsl/stage_interface.h"
#include "device/gl/program.h"

#include <memory>

namespace gpulab {

struct PrintSites;
struct UnguardedHlsl;

/// A linked GLSL program and what is known about it.
struct Kernel {
    std::vector<StageSource> stages;
    std::shared_ptr<const gl::Program> program;
    Reflection reflection;
    std::vector<Location> loops; ///< The guarded ones, by number.
    Diagnostics notes;
    std::map<std::string, std::string> hlslNames; ///< Of blocks, textures and uniforms, by their GLSL names.
    std::vector<StageInterface> interfaces;       ///< Of the given stages that glslang accepts.
    std::shared_ptr<const PrintSites> prints;     ///< Null if it has no `printf` or `assert`.
    std::shared_ptr<const UnguardedHlsl> unguarded; ///< Only for HLSL that is to be simulated.

    std::vector<Layout> hlslUniforms; ///< Of the plain globals, under their HLSL names.

    bool isHlsl() const { return stages.back().code.translated; }
    /// What the user calls a block, texture or uniform.
    std::string userName(const std::string& name) const;
    /// The names by which a block finds its resource.
    Names bindingNames(const BlockInfo& block) const;
    /// Of a global or a cbuffer's member, or of a part such as `lights[1].turn`. Null outside HLSL.
    const Layout* hlslLayoutOf(const std::string& path) const;
    /// Where a name first appears in the user's text.
    Location locate(std::string_view name) const;
    /// Whether a uniform has a value in its declaration.
    bool hasInitialiser(std::string_view name) const;
};

} // namespace gpulab
