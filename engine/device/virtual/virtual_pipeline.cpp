#include "device/virtual/virtual_pipeline.h"

#include "compiler/clang/ir/debug_info.h"
#include "compiler/glsl/glslang_check.h"
#include "compiler/instrument/loops.h"
#include "device/virtual/host_memory.h"
#include "device/virtual/sim_inputs.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

PipelineVariable variableOf(const std::string& name, const Layout& whole, std::size_t elements) {
    const bool isArray = whole.typeName.ends_with(']');
    const Layout& one = isArray ? whole.children[0] : whole;
    const std::vector<Field> columns = fieldsOf(one);
    return {.name = name,
            .scalar = columns[0].scalar,
            .rows = columns[0].components,
            .columns = static_cast<int>(columns.size()),
            .length = isArray ? static_cast<int>(elements) : 1,
            .isArray = isArray};
}

void listInterface(const sim::Kernel& kernel, Pipeline& pipeline) {
    for (const sim::MemoryObject& object : kernel.objects) {
        if (object.space == sim::Space::Buffer || object.space == sim::Space::UniformBlock)
            pipeline.blocks.push_back(object.name);
        else if (object.space == sim::Space::Image || object.space == sim::Space::Sampler)
            pipeline.textures.push_back({object.name});
    }
    for (const sim::UsedUniform& used : sim::usedUniforms(kernel)) {
        PipelineVariable& uniform =
            pipeline.uniforms.emplace_back(variableOf(used.path, *used.layout, used.elements));
        for (std::size_t i = 0; i < uniform.numbers(); ++i)
            uniform.initial.push_back(loadScalar(uniform.scalar, &used.initial[i * sizeOf(uniform.scalar)]));
    }
    for (const auto& [name, location, layout] : kernel.outputs)
        pipeline.outputs.emplace_back(variableOf(name, layout, layout.length)).location = location;
}

/// glslang gives a loop only the line of its condition. This finds its keyword, as the loop guard does.
std::vector<Location> keywordsOf(std::vector<Location> lines, const MappedSource& code) {
    const Tokens tokens = lines.empty() ? Tokens{} : tokenize(code.text);
    std::map<std::pair<std::string, int>, Location> keywords;
    for (const Loop& loop : findLoops(tokens)) {
        const Location condition = code.locate(tokens[loop.conditionOpen].line);
        keywords.try_emplace({condition.file, condition.line},
                             code.locate(tokens[loop.keyword].line, tokens[loop.keyword].text));
    }
    for (Location& line : lines)
        if (const auto found = keywords.find({line.file, line.line}); found != keywords.end())
            line = found->second;
    return lines;
}

/// The last stands for any loop that the source does not show.
std::vector<Location> loopsIn(const ir::Module& module) {
    std::vector<Location> loops;
    for (const auto& [symbol, function] : module.functions)
        for (const ir::Block& block : function.blocks)
            for (const ir::NodeId item : module.node(block.code.back().detail).items())
                if (module.node(item).kind == "DILocation")
                    loops.push_back(ir::locationOf(module, item));
    loops.push_back({module.source.file});
    return loops;
}

/// What a GPU of this kind would refuse, though the simulator could run it.
std::optional<Diagnostic> excessOf(const sim::Kernel& kernel, const MappedSource& code,
                                   const DeviceInfo& device) {
    std::size_t shared = 0;
    for (const sim::MemoryObject& object : kernel.objects)
        if (object.space == sim::Space::Shared &&
            (shared += object.layout.size) > static_cast<std::size_t>(device.maxSharedBytes))
            return Diagnostic{
                Severity::Error, code.locateName(object.name),
                fmt::format("the kernel's shared memory comes to {} here, and the virtual GPU has {}",
                            formatBytes(static_cast<double>(shared)), formatBytes(device.maxSharedBytes))};
    if (kernel.threads() > static_cast<std::uint32_t>(device.maxGroupThreads))
        return Diagnostic{Severity::Error, code.locateName("local_size_x"),
                          fmt::format("a group has {} threads, and the virtual GPU takes at most {}",
                                      formatCount(kernel.threads()), formatCount(device.maxGroupThreads))};
    return std::nullopt;
}

} // namespace

std::shared_ptr<VirtualPipeline> VirtualPipeline::build(const PipelineDesc& desc, const DeviceInfo& device,
                                                        Diagnostics& diagnostics) {
    auto pipeline = std::make_shared<VirtualPipeline>();
    pipeline->predicts_ = !device.software;
    if ((pipeline->module_ = desc.module)) {
        pipeline->loops = pipeline->loopLines = loopsIn(*desc.module);
        return pipeline;
    }
    StageSource stage = desc.stages.back();
    stage.profile = Profile::Gl45; // The instrumentation is beyond any other.
    const GlslCheck check = desc.spirv ? GlslCheck{} : checkGlsl(stage, KeepSpirv::Yes);
    if (hasErrors(check.diagnostics)) {
        addUnique(diagnostics, check.diagnostics);
        return nullptr;
    }
    const sim::Kernel decoded = sim::decodeKernel(desc.spirv ? *desc.spirv : check.spirv, stage.code);
    if (const auto refusal =
            decoded.unsupported ? decoded.unsupported : excessOf(decoded, stage.code, device)) {
        diagnostics.push_back({Severity::Error, refusal->where,
                               replaceAll(refusal->message, "the simulator", "the virtual GPU")});
        return nullptr;
    }
    pipeline->adopt(decoded);
    pipeline->flushesDenormals = desc.flushesDenormals;
    pipeline->subgroupSize = desc.subgroupSize;
    listInterface(pipeline->kernel, *pipeline);
    pipeline->loopLines = sim::loopsOf(pipeline->kernel);
    pipeline->loops = keywordsOf(pipeline->loopLines, stage.code);
    return pipeline;
}

void VirtualPipeline::adopt(const sim::Kernel& decoded) {
    kernel = sim::optimised(decoded);
    if (predicts_ && !decoded.fragment)
        machineCode = std::make_shared<sim::MachineCode>(decoded);
}

std::shared_ptr<const VirtualPipeline> VirtualPipeline::forLaunch(const sim::LaunchShape& shape) const {
    constexpr std::size_t mostShapes = 256;
    if (const auto known = launches_.find(shape); known != launches_.end())
        return known->second;
    const sim::Kernel lowered = sim::lowerKernel(*module_, shape);
    if (lowered.unsupported)
        failKernel(lowered.unsupported->where,
                   replaceAll(lowered.unsupported->message, "the simulator", "the virtual GPU"));
    const auto made = std::make_shared<VirtualPipeline>();
    made->predicts_ = predicts_;
    made->loopLines = loopLines;
    made->adopt(lowered);
    if (launches_.size() >= mostShapes)
        launches_.clear();
    return launches_[shape] = made;
}

std::shared_ptr<const VirtualPipeline> VirtualPipeline::forLaunch(const Bindings& bindings,
                                                                  const DispatchSize& grid) const {
    return module_ ? forLaunch(shapeOf(bindings, grid)) : shared_from_this();
}

sim::Dispatch VirtualPipeline::inputs(const Bindings& bindings, const Groups& groups,
                                      const Draw* draw) const {
    static std::array<char, 4> blank{};
    sim::Dispatch dispatch = simInputs(kernel, bindings, groups, draw, [](Memory& memory) {
        return static_cast<HostMemory&>(memory).bytes();
    });
    dispatch.flushesDenormals = flushesDenormals;
    dispatch.subgroupSize = subgroupSize;
    // The bindings may be those for a driver, which has dropped what cannot change the results.
    for (const std::string& block : blocks)
        dispatch.buffers.try_emplace(block);
    for (const PipelineVariable& texture : textures)
        if (!texture.name.starts_with("gpulab_"))
            dispatch.images.try_emplace(texture.name, sim::Image{blank, findTextureFormat("r32ui"), 1});
    return dispatch;
}

} // namespace gpulab
