#pragma once

#include "base/sources.h"
#include "cl/program.h"
#include "gl/device_info.h"
#include "gl/program.h"
#include "kernel/stage_interface.h"

#include <list>
#include <memory>

namespace gpulab {

/// Opens a GLSL compiler's message that points into HLSL.
constexpr const char* translatedPrefix = "in the GLSL made from this: ";

struct PrintSites;
struct UnguardedHlsl;

/// A linked GLSL program and what is known about it.
struct Kernel {
    std::vector<GlslSource> stages;
    std::shared_ptr<const gl::Program> program;
    Reflection reflection;
    std::vector<Location> loops; ///< The guarded ones, by number.
    Diagnostics notes;
    std::map<std::string, std::string> hlslNames; ///< Of blocks, textures and uniforms, by their GLSL names.
    std::vector<StageInterface> interfaces;       ///< Of the given stages that glslang accepts.
    std::shared_ptr<const PrintSites> prints;     ///< Null if it has no `printf` or `assert`.
    std::shared_ptr<const UnguardedHlsl> unguarded; ///< Only for HLSL that is to be simulated.

    bool isHlsl() const { return stages.back().code.translated; }
    /// What the user calls a block, texture or uniform.
    std::string userName(const std::string& name) const;
    /// The names by which a block finds its resource.
    Names bindingNames(const BlockInfo& block) const;
    /// Where a name first appears in the user's text.
    Location locate(std::string_view name) const;
    /// Whether a uniform has a value in its declaration.
    bool hasInitialiser(std::string_view name) const;
};

/// What a draw pass asks of its program beyond the text.
struct LinkOptions {
    bool zeroOutputs = false;
    Names varyings; ///< For transform feedback.
};

/// The macros that every kernel gets on this device.
Defines deviceDefines(const DeviceInfo& device);

/// Compiles kernels, and keeps the recent ones so that a reload compiles only what changed.
class KernelLibrary {
public:
    explicit KernelLibrary(const DeviceInfo& device) : device_(device) {}

    /// A fragment stage alone gets a vertex stage that covers the target, and a vertex stage without
    /// a fragment stage gets an empty one. Throws the compilers' errors.
    /// Programs are kept by their text alone, so lines that have only moved cost no compiling.
    std::shared_ptr<Kernel> get(std::vector<GlslSource> stages, bool guard, const LinkOptions& options = {});
    std::shared_ptr<const cl::Program> get(cl::Queue& queue, const MappedSource& source, bool guard);
    /// Lets go of old kernels. Those that a build holds live on.
    void trim();
    /// How many GL programs it has compiled.
    std::size_t compilations() const { return compilations_; }

private:
    /// By their text, the latest first.
    template <class Compiled>
    using Recent = std::list<std::pair<std::string, std::shared_ptr<const Compiled>>>;

    std::shared_ptr<const Kernel> compile(const std::vector<GlslSource>& given, bool guard,
                                          const LinkOptions& options) const;

    const DeviceInfo& device_;
    Recent<Kernel> kernels_; ///< Their places are lines of their own text.
    Recent<cl::Program> programs_;
    std::size_t compilations_ = 0;
};

} // namespace gpulab
