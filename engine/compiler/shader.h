#pragma once

#include "compiler/glsl/stage_interface.h"
#include "compiler/language.h"
#include "compiler/reflection.h"

#include <memory>

namespace gpulab {

namespace ir {
struct Module;
}

/// From the file's extension.
Language languageOf(const std::string& path);
/// A `.comp` file may hold HLSL.
Language languageOf(const std::string& path, std::string_view text);

/// What the sanitizer needs of a kernel that was HLSL.
struct UnguardedHlsl {
    StageSource source; ///< Without the guards that give D3D's results for a bad index or divisor.
    std::string entry;
    std::map<std::string, Names> lines; ///< Of the user's files.
};

/// What a FrontEnd makes of a kernel's files. No device has seen it yet.
struct Shader {
    Language language = Language::Glsl;
    std::vector<StageSource> stages; ///< The text for a driver: GLSL, OpenCL C or CUDA.
    /// The last stage for the simulator, with silent prints. Null if glslang rejects it.
    std::shared_ptr<const std::vector<std::uint32_t>> spirv;
    Reflection reflection;
    std::vector<StageInterface> interfaces; ///< Of the stages that glslang accepts.
    Diagnostics notes;                      ///< Errors among them are glslang's, which a driver may overrule.
    Diagnostics mismatches;                 ///< Between stages; likewise.
    std::optional<Location> deepCondition;  ///< One that llvmpipe would ignore.

    std::map<std::string, std::string> hlslNames; ///< Of blocks, textures and uniforms, by their GLSL names.
    std::vector<Layout> hlslUniforms;             ///< Of the plain globals, under their HLSL names.
    std::vector<Location> nodeSites;              ///< A node's calls to the scheduler, by number.
    bool flushesDenormals = false;                ///< It counts on the device to take them for 0.
    WaveSizes waveSizes;
    std::shared_ptr<const UnguardedHlsl> unguarded; ///< Only for HLSL that is to be sanitized.

    // Of CUDA; and of OpenCL C, unless only a driver has seen it:
    std::shared_ptr<const ir::Module> module; ///< For the simulator.
    std::optional<Diagnostic> whyNoModule;
    std::string ptx; ///< Only for an NVIDIA card.

    std::vector<EntryPoint> entries; ///< Of both, once it is built.

    bool isHlsl() const { return language == Language::Hlsl; }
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

/// Errors go first, since a failure is known by its first message.
[[noreturn]] void failCompiling(Diagnostics diagnostics);

} // namespace gpulab
