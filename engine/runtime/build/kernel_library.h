#pragma once

#include "compiler/recent.h"
#include "device/cannot_run.h"
#include "runtime/build/kernel.h"

namespace gpulab {

constexpr std::string_view glslangAloneRejects =
    "this driver runs the kernel, but glslang rejects it, so other drivers may too: ";

/// Instruments shaders and has devices build them. It keeps the recent ones by their text alone, so a reload
/// builds only what changed, and lines that have only moved cost nothing.
class KernelLibrary {
public:
    /// Throws the compilers' errors.
    std::shared_ptr<Kernel> get(Shader shader, Device& device, const LinkOptions& options = {});
    /// Lets go of old kernels. Those that a build holds live on.
    void trim();
    /// How many GLSL programs it has built.
    std::size_t compilations() const { return compilations_; }

    /// What a device made of a text. Its locations are lines of that text.
    struct Built {
        std::shared_ptr<const Pipeline> pipeline;
        std::shared_ptr<PlainPipeline> plain;
        std::vector<Location> loops;
        std::shared_ptr<const PrintSites> prints;
        Diagnostics notes;
        std::shared_ptr<const ir::Module> module; ///< Its address is part of the key.
        std::vector<EntryPoint> entries;
    };

private:
    void buildOpenCl(Kernel& kernel);
    void buildFromClang(Kernel& kernel);
    void buildGlsl(Kernel& kernel);

    /// Apart, or old programs of one kind would crowd out new ones of another.
    Recent<Built> glsl_, openCl_, fromClang_;
    std::size_t compilations_ = 0;
};

} // namespace gpulab
