#include "compiler/hlsl/emit/glsl_text.h"
#include "compiler/hlsl/emit/unit.h"

namespace gpulab::hlsl {
namespace {

using namespace emit;

/// GLSL for a parameter or member that the launch provides.
std::string systemValue(Unit& unit, const Type& type, const std::string& semantic, bool inNode) {
    if (type.kind == Type::Kind::Struct) {
        Names members;
        for (const Member& member : type.members)
            members.push_back(systemValue(unit, *member.type, member.semantic, inNode));
        return unit.types.assemble(type, members);
    }
    std::string text;
    if (semantic == "sv_groupindex")
        text = "gl_LocalInvocationIndex";
    else if (semantic == "sv_groupthreadid")
        text = "gl_LocalInvocationID";
    else if (semantic == "sv_groupid")
        text = inNode ? "gpulab_group_id" : "gl_WorkGroupID";
    else
        text =
            inNode ? "(gpulab_group_id * gl_WorkGroupSize + gl_LocalInvocationID)" : "gl_GlobalInvocationID";
    const Type& given = unit.types.vector(Base::Uint, semantic == "sv_groupindex" ? 1 : 3);
    return sameType(given, type) ? text : unit.library.convert(given, type, text);
}

/// The function that the driver or the scheduler calls, which passes the launch's values to the user's.
Translation translate(Unit& unit, const Function& function, bool inNode) {
    Names arguments;
    for (const Variable* parameter : function.parameters) {
        const Type& type = *parameter->type;
        if (parameter->out && hasValue(type))
            failKernel(parameter->where, "an entry point cannot have an out parameter");
        if (parameter->output >= 0)
            arguments.push_back(fmt::format("uvec2({}u, 0u)", parameter->output));
        else if (hasValue(type))
            arguments.push_back(systemValue(unit, type, parameter->semantic, inNode));
    }
    const std::string& body =
        unit.instance(function, ResourceArguments(function.parameters.size()), function.where);

    MappedSource entry;
    entry.append(inNode ? "void gpulab_node() {" : "void main() {", function.where);
    for (const std::string& call : unit.initialiseStatics())
        entry.append("    " + call, function.where);
    entry.append(fmt::format("    {};", callText(body, arguments)), function.where);
    entry.append("}", function.where);
    return unit.finish(entry);
}

const KernelEntry& chooseKernel(const Program& program, const std::string& entry, const Location& namedAt) {
    if (entry.empty() && program.kernels.size() == 1)
        return program.kernels[0];
    if (const KernelEntry* kernel = findNamed(program.kernels, entry.empty() ? "main" : entry))
        return *kernel;
    const Location where = namedAt.file.empty() ? Location{program.file} : namedAt;
    const Names known = namesOf(program.kernels);
    if (known.empty())
        failKernel({program.file}, program.nodes.empty()
                                       ? "this file has no entry point; give a function [numthreads(x, y, z)]"
                                       : "this file has only work-graph nodes; run it as a \"graph\" pass");
    if (entry.empty())
        failInput(where,
                  fmt::format("there are several kernels ({}) and none is called main; choose one with "
                              "\"entry\"",
                              join(known, ", ")));
    failInput(where, fmt::format("there is no kernel '{}'{}", entry, suggestion(entry, known)));
}

} // namespace

Translation Module::translateNode(std::size_t index, const Target& target) const {
    Unit unit(*program_, target, &program_->nodes.at(index));
    const Function* function = program_->nodeFunctions.at(index);
    Translation translation = translate(unit, *function, true);
    translation.waveSizes = program_->waveSizes.at(function);
    return translation;
}

Translation Module::translateKernel(const std::string& entry, const Target& target,
                                    const Location& namedAt) const {
    const KernelEntry& kernel = chooseKernel(*program_, entry, namedAt);
    Unit unit(*program_, target, nullptr);
    Translation translation = translate(unit, *kernel.function, false);
    MappedSource code{translation.code.file};
    code.append(fmt::format("layout(local_size_x = {}, local_size_y = {}, local_size_z = {}) in;",
                            kernel.groupSize[0], kernel.groupSize[1], kernel.groupSize[2]),
                kernel.function->where);
    code.append("");
    code.append(translation.code);
    translation.code = std::move(code);
    translation.waveSizes = program_->waveSizes.at(kernel.function);
    return translation;
}

} // namespace gpulab::hlsl
