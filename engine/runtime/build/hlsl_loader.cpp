#include "runtime/build/hlsl_loader.h"

#include "base/files.h"
#include "graph/kernels.h"
#include "runtime/build/playground_resources.h"
#include "runtime/debug/simulated_kernel.h"
#include "runtime/devices.h"

namespace gpulab {
namespace {

/// Whether a translation for `target` would give the same images.
bool suits(const GraphKernels& graph, const hlsl::Target& target) {
    for (const Kernel* kernel : graph.all())
        for (const ImageInfo& image : kernel->reflection.images)
            if (const std::string format = target.imageFormat(kernel->userName(image.name));
                !image.sampled && format != image.format)
                return false;
    return true;
}

hlsl::Target withoutGuards(hlsl::Target target) {
    target.guards = target.flushesDenormals = false;
    return target;
}

} // namespace

std::vector<const Kernel*> GraphKernels::all() const {
    std::vector<const Kernel*> found;
    for (const auto& kernel : kernels)
        if (kernel)
            found.push_back(kernel.get());
    return found;
}

StageSource kernelSource(const hlsl::Translation& translation) {
    StageSource source{.code = {.file = translation.code.file, .translated = true}};
    source.code.append("#version 450 core");
    for (const std::string& extension : translation.extensions)
        source.code.append(fmt::format("#extension {} : require", extension));
    source.code.append(translation.code);
    return source;
}

const hlsl::Module& HlslLoader::module(const Request& request) {
    Defines defines = request.defines;
    defines.merge(deviceDefines(device_.info()));
    device_.onActivity("reading " + fileNameOf(request.file.text), {request.file.text});
    const auto [entry, isNew] = modules_.try_emplace({request.file.text, defines}, request.file.text,
                                                     sources_, defines, request.file.where);
    if (isNew)
        addUnique(diagnostics_, entry->second.warnings());
    return entry->second;
}

hlsl::Target HlslLoader::targetOf(const Request& request) const {
    return {device_.info().subgroupSize > 0,
            [&request](const std::string& name) {
                const std::string format = request.formatOf(name);
                return format.empty() && name == renderTargetName ? renderTargetFormat : format;
            },
            true, device_.flushesDenormals()};
}

void HlslLoader::addUnguarded(Kernel& kernel, StageSource source, const std::string& name) {
    source.code.translated = true;
    source.code.file = kernel.stages.back().code.file;
    kernel.unguarded = std::make_shared<const UnguardedHlsl>(std::move(source), name, sources_);
}

std::shared_ptr<Kernel> HlslLoader::compile(StageSource source, const hlsl::Translation& translation,
                                            const std::string& name, const Location& where) {
    if (std::none_of(generated_.begin(), generated_.end(), [&](const GeneratedGlsl& each) {
            return each.name == name && each.text == translation.code.text;
        }))
        generated_.push_back({name, where, translation.code.text, translation.code.origins});
    device_.onActivity(fmt::format("compiling '{}'", name), where);
    source.code.translated = true;
    source.code.file = where.file;
    const std::shared_ptr<Kernel> kernel = device_.kernels().get({std::move(source)}, guard_);
    kernel->reflection.blocks = translation.blocks;
    kernel->hlslNames = translation.bindingNames;
    kernel->hlslUniforms = translation.uniforms;
    addUnique(diagnostics_, kernel->notes);
    return kernel;
}

std::shared_ptr<const Kernel> HlslLoader::kernel(const Request& request) {
    const hlsl::Module& file = module(request);
    const hlsl::Translation translation =
        file.translateKernel(request.entry.text, targetOf(request),
                             request.entry.empty() ? request.file.where : request.entry.where);
    const Names names = file.kernelNames();
    const std::string name = !request.entry.empty() ? request.entry.text
                             : names.size() == 1    ? names[0]
                                                    : "main";
    StageSource source = kernelSource(translation);
    const Location where = source.code.locateName("main");
    const std::shared_ptr<Kernel> kernel = compile(std::move(source), translation, name, where);
    if (simulated_)
        addUnguarded(*kernel,
                     kernelSource(file.translateKernel(request.entry.text, withoutGuards(targetOf(request)))),
                     name);
    return kernel;
}

std::shared_ptr<const GraphKernels> HlslLoader::graph(const Request& request) {
    const hlsl::Module& file = module(request);
    const hlsl::Target target = targetOf(request);
    std::shared_ptr<const GraphKernels>& known = graphs_[{&file, request.entry.text}];
    if (known && suits(*known, target))
        return known;

    GraphKernels made{graph::link(file.nodes(), request.entry.text,
                                  request.entry.empty() ? request.file.where : request.entry.where)};
    addUnique(diagnostics_, made.topology.warnings);
    made.kernels.resize(made.topology.nodes.size());
    made.sites.resize(made.topology.nodes.size());
    for (std::size_t i = 0; i < made.topology.nodes.size(); ++i) {
        const graph::Topology::Node& node = made.topology.nodes[i];
        if (node.level < 0)
            continue;
        const hlsl::Translation translation = file.translateNode(i, target);
        const std::shared_ptr<Kernel> kernel =
            compile(graph::nodeKernel(node.info, translation, device_.info()), translation,
                    node.info.function, node.info.where);
        if (simulated_)
            addUnguarded(
                *kernel,
                graph::nodeKernel(node.info, file.translateNode(i, withoutGuards(target)), device_.info()),
                node.info.function);
        made.kernels[i] = kernel;
        made.sites[i] = translation.sites;
    }
    return known = std::make_shared<const GraphKernels>(std::move(made));
}

} // namespace gpulab
