#include "runtime/build/kernel_compiler.h"

#include "base/files.h"
#include "compiler/clang/clang.h"
#include "graph/kernels.h"
#include "runtime/bind/binding_checks.h"
#include "runtime/build/playground_resources.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

/// Whether a translation for the request would give the same images.
bool suits(const GraphKernels& graph, const CompileRequest& request) {
    for (const Kernel* kernel : graph.all())
        for (const ImageInfo& image : kernel->reflection.images)
            if (!image.sampled && request.formatOf(kernel->userName(image.name)) != image.format)
                return false;
    return true;
}

CompileRequest completed(CompileRequest request, bool forSanitizer) {
    request.forSanitizer = forSanitizer;
    request.formatOf = [formatOf = request.formatOf](const std::string& name) {
        const std::string format = formatOf(name);
        return format.empty() && name == renderTargetName ? renderTargetFormat : format;
    };
    return request;
}

} // namespace

std::vector<const Kernel*> GraphKernels::all() const {
    std::vector<const Kernel*> found;
    for (const auto& kernel : kernels)
        if (kernel)
            found.push_back(kernel.get());
    return found;
}

KernelCompiler::KernelCompiler(Devices& devices, Sources& sources, Diagnostics& warnings, bool guard,
                               bool forSanitizer)
    : devices_(devices), sources_(sources), warnings_(warnings), guard_(guard), forSanitizer_(forSanitizer),
      glsl_(sources, devices.analyser()), hlsl_(sources, devices.analyser(), warnings),
      openCl_(sources, warnings), clang_(sources, devices.clangCache()) {
    devices.clangCache().trim([](const ClangOutput& output) { return output.module.use_count() > 1; });
}

template <class Make>
auto KernelCompiler::onSuitableDevice(std::string whyVirtual, Make make) {
    if (devices_.info().isVirtual)
        return make(devices_.chosen(), "");
    const std::size_t generated = hlsl_.generated.size();
    Diagnostics refusal;
    try {
        if (whyVirtual.empty())
            return make(devices_.chosen(), "");
    } catch (const CannotRun& error) {
        refusal = error.diagnostics();
        whyVirtual = error.reason;
    } catch (const Error& error) {
        // That is how a kernel says that it needs a feature.
        const Diagnostic& first = error.diagnostics()[0];
        if (!first.message.starts_with("#error"))
            throw;
        whyVirtual = "with this driver's features it stops at " + first.message;
    }
    hlsl_.generated.resize(generated);
    try {
        return make(devices_.virtualGpu(), whyVirtual);
    } catch (const CannotRun& error) {
        addUnique(refusal, error.diagnostics());
        throw Error(Fault::Kernel, refusal);
    }
}

std::shared_ptr<const Kernel> KernelCompiler::kernel(CompileRequest request, LinkOptions options,
                                                     const std::string& whyVirtual) {
    request = completed(std::move(request), forSanitizer_);
    options.guard = guard_;
    const CompileRequest::File& first = request.files.at(0);
    const Language language =
        first.stage.value_or(Stage::Compute) == Stage::Compute ? languageIn(first) : Language::Glsl;
    if (language == Language::OpenCl)
        return openClKernel(request, whyVirtual);
    if (language == Language::Cuda) {
        Device& device = whyVirtual.empty() ? devices_.cuda() : devices_.virtualGpu();
        return clangKernel(request, device,
                           device.info().isVirtual ? Capabilities{{{"GPULAB", "1"}}} : device.capabilities(),
                           whyVirtual.empty() ? "it is CUDA, and no NVIDIA card is in use" : whyVirtual);
    }
    FrontEnd& frontEnd = language == Language::Hlsl ? static_cast<FrontEnd&>(hlsl_) : glsl_;
    const auto make = [&](Device& device, const std::string& why) -> std::shared_ptr<const Kernel> {
        const auto kernel =
            devices_.kernels().get(frontEnd.compile(request, device.capabilities()), device, options);
        kernel->whyVirtual = why;
        return kernel;
    };
    if (first.stage != Stage::Vertex)
        return onSuitableDevice(whyVirtual, make);
    Device* driver = nullptr;
    try {
        driver = &devices_.openGl();
    } catch (const Error& error) {
        throw Error(Fault::Device, first.namedAt,
                    "this pass draws with a vertex stage, which the virtual GPU lacks, and " +
                        error.diagnostics()[0].message);
    }
    return make(*driver, "");
}

std::shared_ptr<const Kernel> KernelCompiler::openClKernel(const CompileRequest& request,
                                                           const std::string& whyVirtual) {
    const auto& [path, namedAt, stage] = request.files[0];
    // A missing file comes before a missing device.
    sources_.read(sources_.resolve(path), namedAt);
    Device* device = whyVirtual.empty() || clangPath().empty() ? devices_.openCl() : &devices_.virtualGpu();
    if (!device)
        throw Error(
            Fault::Device, namedAt,
            "this kernel needs OpenCL, and there is no OpenCL device. Install your GPU's OpenCL driver, "
            "or PoCL, which runs on any CPU (on Debian: sudo apt install pocl-opencl-icd). PoCL must be able "
            "to write in ~/.cache, or in $POCL_CACHE_DIR. With clang, the virtual GPU runs it too");
    // The simulator takes a kernel's portable path in place of inline assembly.
    Capabilities portable{{{"GPULAB", "1"}}};
    if (!device->info().software)
        portable.macros["GPULAB_OPENCL_GPU"] = "1";
    if (device->info().isVirtual)
        return clangKernel(request, *device, portable,
                           whyVirtual.empty() ? "there is no OpenCL driver" : whyVirtual);
    devices_.onActivity("compiling " + fileNameOf(path), {sources_.resolve(path)});
    const std::shared_ptr<Kernel> kernel =
        devices_.kernels().get(openCl_.compile(request, device->capabilities()), *device, {guard_});
    try {
        kernel->module = forSanitizer_ ? clang_.compile(request, portable).module : nullptr;
    } catch (const Error& error) {
        kernel->whyNoModule = error.diagnostics()[0];
        kernel->whyNoModule->message.insert(0, error.fault() == Fault::Device ? ""
                                                                              : "clang rejects the kernel: ");
    }
    return kernel;
}

std::shared_ptr<const Kernel> KernelCompiler::clangKernel(const CompileRequest& request, Device& device,
                                                          const Capabilities& capabilities,
                                                          const std::string& whyVirtual) {
    const std::shared_ptr<Kernel> kernel =
        devices_.kernels().get(clang_.compile(request, capabilities), device, {guard_});
    kernel->whyVirtual = device.info().isVirtual && !devices_.info().isVirtual ? whyVirtual : "";
    return kernel;
}

std::vector<StageSource> KernelCompiler::preprocess(const CompileRequest& request) {
    return onSuitableDevice(
        "", [&](Device& device, const std::string&) { return glsl_.read(request, device.capabilities()); });
}

Diagnostics KernelCompiler::checkGlsl(const CompileRequest& request) {
    return devices_.analyser().analyse(preprocess(request)).notes;
}

Language KernelCompiler::languageIn(const CompileRequest::File& file) {
    const std::string path = sources_.resolve(file.path);
    return languageOf(path, extensionOf(path) == ".comp" ? sources_.read(path, file.namedAt) : "");
}

Names KernelCompiler::hlslKernelNames(const CompileRequest& request) {
    return onSuitableDevice("", [&](Device& device, const std::string&) {
        return hlsl_.kernelNames(request, device.capabilities());
    });
}

bool KernelCompiler::isGraph(const CompileRequest& request) {
    return onSuitableDevice("", [&](Device& device, const std::string&) {
        return !hlsl_.module(request, device.capabilities()).nodes().empty();
    });
}

std::shared_ptr<const GraphKernels> KernelCompiler::graph(CompileRequest request,
                                                          const std::string& whyVirtual) {
    request = completed(std::move(request), forSanitizer_);
    return onSuitableDevice(
        whyVirtual, [&](Device& device, const std::string& why) { return graphOn(device, request, why); });
}

std::shared_ptr<const GraphKernels> KernelCompiler::graphOn(Device& device, const CompileRequest& request,
                                                            const std::string& whyVirtual) {
    const Capabilities capabilities = device.capabilities();
    const hlsl::Module& module = hlsl_.module(request, capabilities);
    std::shared_ptr<const GraphKernels>& known = graphs_[{&module, request.entry}];
    if (known && known->planner->device == &device && suits(*known, request))
        return known;

    const auto build = [&](Shader shader, bool guard) {
        const auto kernel = devices_.kernels().get(std::move(shader), device, {guard});
        kernel->whyVirtual = whyVirtual;
        return kernel;
    };
    GraphKernels made{graph::link(module.nodes(), request.entry, request.entryNamedAt)};
    addUnique(warnings_, made.topology.warnings);
    made.compiledFor = device.info();
    made.kernels.resize(made.topology.nodes.size());
    for (std::size_t i = 0; i < made.kernels.size(); ++i) {
        const graph::Topology::Node& node = made.topology.nodes[i];
        if (node.level < 0)
            continue;
        devices_.onActivity(fmt::format("compiling '{}'", node.info.function), node.info.where);
        made.kernels[i] =
            build(hlsl_.compileNode(request, capabilities, i,
                                    [&](const hlsl::Translation& translation) {
                                        return graph::nodeKernel(node.info, translation, device.info());
                                    }),
                  guard_);
    }
    made.planner = devices_.ownKernel(graph::plannerKernel(), device);
    return known = std::make_shared<const GraphKernels>(std::move(made));
}

std::shared_ptr<const Kernel> onVirtualGpu(const Kernel& kernel, Devices& devices, const std::string& why) {
    if (!kernel.couldBeVirtual() || !kernel.spirv)
        throw CannotRun(
            {{Severity::Note, kernel.locate("main"),
              kernel.spirv ? "the virtual GPU has no such limit, but it runs no vertex or geometry stage"
                           : "the virtual GPU has no such limit, but it runs only what glslang accepts"}},
            "");
    const auto moved = devices.kernels().get(kernel, devices.virtualGpu(), kernel.options);
    moved->whyVirtual = why;
    return moved;
}

Diagnostics compileOnDriver(const Names& files, const Defines& defines, Devices& devices) {
    devices.onActivity("compiling " + fileNameOf(files.at(0)), {files[0]});
    Sources sources;
    Diagnostics notes;
    KernelCompiler compiler(devices, sources, notes, true);
    CompileRequest request{.defines = defines};
    for (const std::string& file : files)
        request.files.push_back({file});
    const std::vector<StageSource> stages = compiler.preprocess(request);
    for (std::size_t i = 0; i < stages.size(); ++i)
        request.files[i].stage = stages[i].stage;
    std::ranges::sort(request.files, {}, [](const CompileRequest::File& each) {
        return each.stage == Stage::Fragment ? 2 : each.stage == Stage::Geometry;
    });

    const std::optional<Stage> first = request.files[0].stage;
    if (first == Stage::Compute || stages[0].shadertoy ||
        (first == Stage::Vertex && request.files.back().stage == Stage::Fragment)) {
        const std::shared_ptr<const Kernel> kernel = compiler.kernel(request);
        refuseUnbindable(*kernel);
        if (!kernel->whyVirtual.empty())
            notes.push_back({Severity::Note,
                             {files[0]},
                             "here this runs on the virtual GPU, since " + kernel->whyVirtual});
        return notes;
    }
    // The other stages are missing, so there is nothing to link. The code behind printf comes with linking.
    for (const StageSource& stage : stages)
        if (!stage.code.mentions("printf") && !stage.code.mentions("assert"))
            if (const Diagnostics errors = devices.openGl().compileAlone(stage); hasErrors(errors))
                throw Error(Fault::Kernel, errors);
    return notes;
}

} // namespace gpulab
