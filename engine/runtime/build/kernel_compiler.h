#pragma once

#include "compiler/clang/opencl_front_end.h"
#include "compiler/hlsl/hlsl_front_end.h"
#include "graph/topology.h"
#include "runtime/devices.h"

namespace gpulab {

/// A linked work graph, all on one device.
struct GraphKernels {
    graph::Topology topology;
    std::vector<std::shared_ptr<const Kernel>> kernels; ///< By node; null for one that never runs.
    std::shared_ptr<const Kernel> planner;
    DeviceInfo compiledFor; ///< The nodes' batches depend on it.

    /// The kernels of the nodes that run.
    std::vector<const Kernel*> all() const;
};

/// Takes the kernels of one load from their files to a device that runs them right.
class KernelCompiler {
public:
    /// With `forSanitizer`, each kernel also gets what only the sanitizer needs.
    KernelCompiler(Devices& devices, Sources& sources, Diagnostics& warnings, bool guard,
                   bool forSanitizer = false);

    bool forSanitizer() const { return forSanitizer_; }

    const std::vector<GeneratedGlsl>& generated() const { return hlsl_.generated; }

    /// With a `whyVirtual`, the chosen device is not even tried. Throws the compilers' errors.
    std::shared_ptr<const Kernel> kernel(CompileRequest request, LinkOptions options = {},
                                         const std::string& whyVirtual = "");
    std::shared_ptr<const GraphKernels> graph(CompileRequest request, const std::string& whyVirtual = "");

    Language languageIn(const CompileRequest::File& file);
    Names hlslKernelNames(const CompileRequest& request);
    bool isGraph(const CompileRequest& request);
    /// What glslang makes of a GLSL request.
    Diagnostics checkGlsl(const CompileRequest& request);
    /// A GLSL request's text, for the chosen device.
    std::vector<StageSource> preprocess(const CompileRequest& request);

private:
    template <class Make>
    auto onSuitableDevice(std::string whyVirtual, Make make);
    std::shared_ptr<const Kernel> openClKernel(const CompileRequest& request, const std::string& whyVirtual);
    std::shared_ptr<const Kernel> clangKernel(const CompileRequest& request, Device& device,
                                              const Capabilities& capabilities,
                                              const std::string& whyVirtual);
    std::shared_ptr<const GraphKernels> graphOn(Device& device, const CompileRequest& request,
                                                const std::string& whyVirtual);

    Devices& devices_;
    Sources& sources_;
    Diagnostics& warnings_;
    bool guard_;
    bool forSanitizer_;
    GlslFrontEnd glsl_;
    HlslFrontEnd hlsl_;
    OpenClFrontEnd openCl_;
    ClangFrontEnd clang_;
    std::map<std::pair<const hlsl::Module*, std::string>, std::shared_ptr<const GraphKernels>> graphs_;
};

/// The same text on the virtual GPU, for a kernel that has turned out to be beyond its driver. Throws
/// CannotRun.
std::shared_ptr<const Kernel> onVirtualGpu(const Kernel& kernel, Devices& devices, const std::string& why);

/// Throws what a run of these GLSL stages would be refused for, whatever the lesson around them. Gives the
/// notes.
Diagnostics compileOnDriver(const Names& files, const Defines& defines, Devices& devices);

} // namespace gpulab
