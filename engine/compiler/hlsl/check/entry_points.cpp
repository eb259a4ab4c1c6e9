#include "compiler/hlsl/check/entry_points.h"

#include "compiler/hlsl/check/entry_attributes.h"
#include "compiler/hlsl/check/node_parameters.h"
#include "compiler/hlsl/node_limits.h"

#include <bit>

namespace gpulab::hlsl {
namespace {

std::array<unsigned, 3> groupSizeOf(const Function& function, const AttributeSet& attributes) {
    const Attribute* threads = attributes.find("NumThreads");
    if (threads == nullptr)
        failKernel(function.where,
                   fmt::format("'{}' needs [NumThreads(x, y, z)], the size of its groups", function.name));
    return sizeArguments(*threads, {1024, 1024, 64}, 1024, "threads a group");
}

/// A third argument is only a preference.
WaveSizes waveSizesOf(const AttributeSet& attributes) {
    const Attribute* size = attributes.find("WaveSize");
    if (size == nullptr)
        return {};
    std::vector<int> sizes;
    for (std::size_t i = 0; i < size->arguments.size(); ++i) {
        const unsigned lanes = integerArgument(*size, i, i > 0 ? sizes[0] : 4, 128);
        if (!std::has_single_bit(lanes))
            failKernel(size->arguments[i].where, "a wave's size is a power of two");
        sizes.push_back(static_cast<int>(lanes));
    }
    return {sizes[0], sizes[sizes.size() > 1 ? 1 : 0]};
}

Launch launchOf(const AttributeSet& attributes) {
    const Attribute* launch = attributes.find("NodeLaunch");
    const std::string mode = launch != nullptr ? toLower(stringArgument(*launch)) : "broadcasting";
    if (launch == nullptr || mode == "broadcasting")
        return Launch::Broadcasting;
    if (mode == "coalescing")
        return Launch::Coalescing;
    if (mode == "thread")
        return Launch::Thread;
    if (mode == "mesh")
        failKernel(launch->where, "mesh nodes are not supported; gpulab runs compute nodes only");
    failKernel(launch->arguments[0].where,
               fmt::format("unknown launch mode '{}'{}", mode,
                           suggestion(mode, {"broadcasting", "coalescing", "thread"})));
}

void readGrid(NodeInfo& node, const AttributeSet& attributes) {
    if (node.launch != Launch::Broadcasting) {
        for (const char* name : {"NodeDispatchGrid", "NodeMaxDispatchGrid"})
            attributes.forbid(name, "is for broadcasting nodes; the others have no grid");
        return;
    }
    const Attribute* grid = attributes.find("NodeDispatchGrid");
    node.gridFromRecord = grid == nullptr;
    if (node.gridFromRecord)
        grid = attributes.find("NodeMaxDispatchGrid");
    else
        attributes.forbid("NodeMaxDispatchGrid",
                          "takes the place of [NodeDispatchGrid]; give only one of them");
    if (grid == nullptr)
        failKernel(node.where, fmt::format("the broadcasting node '{}' needs [NodeDispatchGrid(x, y, z)], or "
                                           "[NodeMaxDispatchGrid(x, y, z)] if its record gives the grid",
                                           node.function));
    node.grid = sizeArguments(*grid, {65535, 65535, 65535}, 0xffffff, "groups");
}

NodeInfo readNode(const Function& function, const AttributeSet& attributes) {
    attributes.allowOnly({"Shader", "NumThreads", "WaveSize", "NodeLaunch", "NodeID", "NodeIsProgramEntry",
                          "NodeDispatchGrid", "NodeMaxDispatchGrid", "NodeMaxRecursionDepth",
                          "NodeShareInputOf", "NodeLocalRootArgumentsTableIndex"},
                         "belongs on a parameter or a record, not on the function");
    const std::size_t colon = function.name.rfind(':');
    NodeInfo node{.id = {function.name.substr(colon == std::string::npos ? 0 : colon + 1)},
                  .function = function.name,
                  .where = function.where,
                  .launch = launchOf(attributes),
                  .isEntry = attributes.find("NodeIsProgramEntry") != nullptr};
    if (const Attribute* id = attributes.find("NodeID"))
        node.id = nodeIdArgument(*id);
    if (node.launch != Launch::Thread || attributes.find("NumThreads") != nullptr)
        node.groupSize = groupSizeOf(function, attributes);
    if (node.launch == Launch::Thread && node.groupSize != std::array{1u, 1u, 1u})
        attributes.forbid("NumThreads", "can only be (1, 1, 1) in a thread-launch node");
    readGrid(node, attributes);
    if (const Attribute* depth = attributes.find("NodeMaxRecursionDepth"))
        node.maxRecursionDepth = integerArgument(*depth, 0, 0, 0xffffff);
    // Resources bind by name, so the index only has to be valid.
    if (const Attribute* index = attributes.find("NodeLocalRootArgumentsTableIndex"))
        integerArgument(*index, 0, 0, UINT32_MAX);
    if (const Attribute* owner = attributes.find("NodeShareInputOf")) {
        node.sharesInputOf = nodeIdArgument(*owner);
        if (node.sharesInputOf == node.id)
            attributes.forbid("NodeShareInputOf", "names this node itself");
        attributes.forbid("NodeIsProgramEntry", "cannot stand on a node that shares another's input");
        if (node.maxRecursionDepth > 0)
            attributes.forbid("NodeMaxRecursionDepth", "cannot stand on a node that shares another's input");
    }
    return node;
}

/// `node`, `compute`, or empty for a function that is no entry point.
std::string stageOf(const AttributeSet& attributes) {
    const Attribute* shader = attributes.find("Shader");
    if (shader == nullptr)
        return attributes.find("NumThreads") != nullptr ? "compute" : "";
    std::string stage = toLower(stringArgument(*shader));
    if (isOneOf(stage, {"vertex", "pixel", "geometry", "hull", "domain", "mesh", "amplification",
                        "raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable"}))
        failKernel(
            shader->where,
            fmt::format("{} shaders are not supported in HLSL; gpulab runs \"compute\" and \"node\"", stage));
    if (stage != "node" && stage != "compute")
        failKernel(shader->arguments[0].where, fmt::format("unknown kind of shader '{}'{}", stage,
                                                           suggestion(stage, {"node", "compute"})));
    return stage;
}

} // namespace

void declareEntryPoint(Program& program, const Function& function, const Attributes& attributes,
                       const std::vector<AttributedParameter>& parameters) {
    const AttributeSet set(attributes, program.warnings);
    const std::string stage = stageOf(set);
    // DXC looks only at the function that it is told to compile.
    if (stage == "compute" && !set.find("Shader") && function.name != "main" &&
        function.result->kind != Type::Kind::Void)
        return;
    if (!stage.empty() && function.result->kind != Type::Kind::Void)
        failKernel(function.where, fmt::format("the entry point '{}' must return void", function.name));
    if (stage == "node") {
        NodeInfo node = readNode(function, set);
        program.waveSizes[&function] = waveSizesOf(set);
        readNodeParameters(node, parameters, program.warnings);
        checkNodeMemory(node, 0);
        program.nodes.push_back(std::move(node));
        program.nodeFunctions.push_back(&function);
        return;
    }
    set.allowOnly({"Shader", "NumThreads", "WaveSize"},
                  fmt::format("is for nodes, but '{}' has no [Shader(\"node\")]", function.name));
    if (stage.empty())
        return;
    program.waveSizes[&function] = waveSizesOf(set);
    for (const auto& [variable, written] : parameters) {
        if (variable->type->kind == Type::Kind::Object)
            failKernel(variable->where,
                       fmt::format("a kernel cannot take '{}' as a parameter; a resource is a "
                                   "global, and a node needs [Shader(\"node\")]",
                                   variable->name));
        AttributeSet(written, program.warnings).allowOnly({}, "does not apply to a system value");
        checkSystemValue(*variable, Launch::Broadcasting);
    }
    if (findNamed(program.kernels, function.name) != nullptr)
        failKernel(function.where, fmt::format("there are two kernels called '{}'", function.name));
    program.kernels.push_back({function.name, &function, groupSizeOf(function, set)});
}

} // namespace gpulab::hlsl
