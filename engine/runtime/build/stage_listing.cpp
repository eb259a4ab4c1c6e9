#include "runtime/build/stage_listing.h"

#include "lesson/pass_language.h"
#include "runtime/build/builder.h"

namespace gpulab {
namespace {

using Listed = std::vector<ListedName>;
using Variables = std::vector<InterfaceVariable>;

std::string noteOf(Names parts) {
    std::erase(parts, "");
    return join(parts, ", ");
}

std::string useText(const Access& access) {
    return access.atomic                   ? "atomic"
           : access.reads && access.writes ? "read, written"
           : access.writes                 ? "written"
           : access.reads                  ? "read"
                                           : "";
}

std::string sizeText(const std::array<unsigned, 3>& size) {
    return fmt::format("{} x {} x {}", size[0], size[1], size[2]);
}

/// What lies inside any arrays that the user declared; vectors and matrices have names of their own.
const Layout& innermost(const Layout& layout) {
    const Layout* inner = &layout;
    while (inner->kind == Layout::Kind::Array && inner->typeName.ends_with(']'))
        inner = inner->children.data();
    return *inner;
}

/// Offsets count from the start of the enclosing block or struct.
void addMembers(Listed& listed, const Layout& owner, int depth, const Variables& declared = {}) {
    constexpr std::size_t mostNames = 500;
    if (owner.kind != Layout::Kind::Struct)
        return;
    for (const Layout& member : owner.children) {
        if (listed.size() >= mostNames) {
            if (listed.back().name != "…")
                listed.push_back({.name = "…", .depth = depth});
            return;
        }
        const InterfaceVariable* own = findNamed(declared, member.name);
        const bool array = &innermost(member) != &member;
        listed.push_back({member.name, member.typeName,
                          noteOf({fmt::format("offset {}", member.offset),
                                  array ? fmt::format("stride {}", member.stride) : ""}),
                          own ? own->where : Location{}, depth});
        addMembers(listed, innermost(member), depth + 1, own ? own->members : Variables{});
    }
}

void addVariable(Listed& listed, const InterfaceVariable& variable, int depth = 0) {
    listed.push_back({variable.name, variable.typeName,
                      noteOf({variable.instance.empty() || variable.builtIn ? "" : "as " + variable.instance,
                              variable.location >= 0 ? fmt::format("location {}", variable.location) : "",
                              variable.flat && !variable.builtIn ? "flat" : "",
                              variable.builtIn ? "" : variable.precision}),
                      variable.where, depth, variable.builtIn, variable.used || depth > 0});
    for (const InterfaceVariable& member : variable.members)
        addVariable(listed, member, depth + 1);
}

bool isOurs(const std::string& name) {
    return name.starts_with("gpulab_");
}

void addGroup(StageListing& listing, const char* title, Listed names) {
    if (!names.empty())
        listing.groups.push_back({title, std::move(names)});
}

Listed varyings(const Variables& variables) {
    Listed listed;
    for (const InterfaceVariable& variable : variables)
        if (!isOurs(variable.name))
            addVariable(listed, variable);
    return listed;
}

void addResources(StageListing& listing, const Kernel& kernel, const StageInterface& stage) {
    const auto isUsers = [&](const std::string& name) {
        return kernel.isHlsl() ? kernel.hlslNames.contains(name) : !isOurs(name);
    };
    Listed uniforms;
    Listed textures;
    Listed blocks;
    for (InterfaceVariable variable : stage.uniforms) {
        if (!isUsers(variable.name))
            continue;
        const ImageInfo* image = findNamed(kernel.reflection.images, variable.name);
        const bool opaque =
            image || (variable.members.empty() && (variable.typeName.find("sampler") != std::string::npos ||
                                                   variable.typeName.find("image") != std::string::npos));
        variable.name = kernel.userName(variable.name);
        addVariable(opaque ? textures : uniforms, variable);
        if (image)
            textures.back().note =
                image->sampled ? "sampled" : noteOf({image->format, useText(image->access)});
    }
    for (const InterfaceVariable& variable : stage.blocks) {
        const BlockInfo* block = findNamed(kernel.reflection.blocks, variable.name);
        if (!isUsers(variable.name))
            continue;
        if (!block) {
            addVariable(blocks, variable);
            continue;
        }
        blocks.push_back(
            {kernel.userName(variable.name), variable.typeName,
             noteOf({kernel.isHlsl() || variable.instance.empty() ? "" : "as " + variable.instance,
                     block->storage ? useText(block->access) : ""}),
             variable.where, 0, false, variable.used});
        addMembers(blocks, block->layout, 1, kernel.isHlsl() ? Variables{} : variable.members);
    }
    addGroup(listing, "Uniforms", uniforms);
    addGroup(listing, "Blocks", blocks);
    addGroup(listing, "Textures", textures);
}

/// For a stage that glslang rejects, the driver's own list of the whole program is all there is.
StageInterface fromDriver(const Kernel& kernel, const StageSource& source) {
    StageInterface stage{source.stage, source.code.file};
    for (const VariableInfo& uniform : kernel.reflection.uniforms)
        stage.uniforms.push_back({.name = uniform.name, .typeName = uniform.typeName, .used = true});
    for (const ImageInfo& image : kernel.reflection.images)
        stage.uniforms.push_back(
            {.name = image.name, .typeName = image.sampled ? "sampler" : "image", .used = true});
    for (const BlockInfo& block : kernel.reflection.blocks)
        stage.blocks.push_back({.name = block.name,
                                .typeName = block.storage ? "buffer" : "uniform",
                                .used = true,
                                .instance = block.instance});
    return stage;
}

StageInterface interfaceOf(const Kernel& kernel, const StageSource& source) {
    const auto found = std::ranges::find(kernel.interfaces, source.stage, &StageInterface::stage);
    return found != kernel.interfaces.end() ? *found : fromDriver(kernel, source);
}

StageListing listStage(const Kernel& kernel, const StageSource& source) {
    const StageInterface stage = interfaceOf(kernel, source);
    StageListing listing{toString(stage.stage), {source.code.file}};
    listing.facts.push_back(kernel.isHlsl() ? "HLSL"
                            : stage.version > 0
                                ? fmt::format("GLSL {}{}", stage.version, stage.es ? " es" : "")
                                : "as the driver sees it");
    if (stage.stage == Stage::Compute)
        listing.facts.push_back("groups of " + sizeText(kernel.reflection.groupSize));
    if (const GeometryLayout& geometry = stage.geometry; !geometry.input.empty())
        listing.facts.insert(listing.facts.end(), {"in: " + geometry.input, "out: " + geometry.output,
                                                   fmt::format("max_vertices = {}", geometry.maxVertices),
                                                   fmt::format("invocations = {}", geometry.invocations)});
    if (!kernel.isHlsl()) {
        addGroup(listing, "Inputs", varyings(stage.inputs));
        addGroup(listing, "Outputs", varyings(stage.outputs));
    }
    addResources(listing, kernel, stage);
    return listing;
}

StageListing listNode(const hlsl::NodeInfo& node, const Kernel& kernel) {
    StageListing listing{"node " + node.function, node.where};
    listing.facts.emplace_back(nameOf(node.launch));
    if (node.launch != hlsl::Launch::Thread)
        listing.facts.push_back("groups of " + sizeText(node.groupSize));
    if (node.launch == hlsl::Launch::Broadcasting)
        listing.facts.push_back((node.gridFromRecord ? "grid up to " : "grid ") + sizeText(node.grid));
    Listed input;
    if (node.input) {
        const Layout& record = node.input->layout;
        input.push_back({record.typeName, "record", fmt::format("{} bytes", record.size)});
        addMembers(input, record, 1);
    }
    Listed outputs;
    for (const hlsl::OutputInfo& output : node.outputs) {
        outputs.push_back({output.name, output.record ? output.record->layout.typeName : "empty",
                           fmt::format("at most {} to {}", output.maxRecords, output.target.name),
                           output.where});
        if (output.record)
            addMembers(outputs, output.record->layout, 1);
    }
    addGroup(listing, "Inputs", input);
    addGroup(listing, "Outputs", outputs);
    addResources(listing, kernel, interfaceOf(kernel, kernel.stages.back()));
    return listing;
}

StageListing listEntry(Language language, const MappedSource& source, const EntryPoint& entry) {
    using Kind = KernelArgument::Kind;
    StageListing listing{"kernel " + entry.name,
                         entry.where.line > 0 ? entry.where : source.locateName(entry.name),
                         {language == Language::Cuda ? "CUDA" : "OpenCL C"}};
    if (const auto [x, y, z] = entry.requiredGroup; x > 0)
        listing.facts.push_back(fmt::format("groups of {} x {} x {}", x, y, z));
    for (const auto& [kind, title] :
         {std::pair{Kind::Value, "Values"},
          {Kind::Buffer, "Buffers"},
          {Kind::Local, language == Language::Cuda ? "Shared memory" : "Local memory"},
          {Kind::Image, "Textures"}}) {
        Listed listed;
        for (const KernelArgument& argument : entry.arguments)
            if (argument.kind == kind)
                listed.push_back(
                    {argument.name,
                     argument.typeName + (kind == Kind::Buffer || kind == Kind::Local ? "*" : ""),
                     kind == Kind::Buffer || kind == Kind::Image ? argument.writes ? "writable" : "read-only"
                                                                 : "",
                     source.locateName(argument.name, entry.name)});
        addGroup(listing, title, listed);
    }
    return listing;
}

} // namespace

std::vector<StageListing> listStages(const PassSpec& spec, Builder& builder) {
    std::vector<StageListing> listings;
    if (std::holds_alternative<GraphSpec>(spec.kind)) {
        const std::shared_ptr<const GraphKernels> graph = builder.graphOf(spec);
        for (std::size_t i = 0; i < graph->kernels.size(); ++i)
            if (graph->kernels[i])
                listings.push_back(listNode(graph->topology.nodes[i].info, *graph->kernels[i]));
        return listings;
    }
    const std::shared_ptr<const Kernel> kernel = builder.kernelOf(spec);
    if (isCFamily(kernel->language))
        return {listEntry(kernel->language, kernel->stages[0].code, builder.entryOf(spec))};
    for (const StageSource& source : kernel->stages)
        listings.push_back(listStage(*kernel, source));
    return listings;
}

} // namespace gpulab
