#include "compiler/glsl/glsl_front_end.h"

#include "compiler/glsl/condition_depth.h"
#include "compiler/glsl/glslang_check.h"
#include "compiler/glsl/own_locations.h"

namespace gpulab {
namespace {

Shader analyseAnew(const std::vector<StageSource>& stages) {
    Shader shader;
    for (const StageSource& stage : stages) {
        GlslCheck check = checkGlsl(stage, KeepSpirv::Yes);
        if (!shader.deepCondition)
            shader.deepCondition = findDeepCondition(check.spirv, stage.code, llvmpipeConditionDepth);
        addUnique(shader.notes, check.diagnostics);
        if (check.reflection) {
            shader.reflection.groupSize = check.reflection->groupSize;
            shader.reflection.add(*check.reflection);
        }
        if (check.interface)
            shader.interfaces.push_back(*check.interface);
        if (&stage == &stages.back() && !check.spirv.empty())
            shader.spirv = std::make_shared<const std::vector<std::uint32_t>>(std::move(check.spirv));
    }
    return shader;
}

} // namespace

Shader GlslAnalyser::analyse(std::vector<StageSource> stages) {
    Diagnostics problems;
    for (const StageSource& stage : stages)
        addUnique(problems, stage.problems);
    if (hasErrors(problems))
        failCompiling(problems);

    Shader shader = *recent_.get(textOf(stages), [&] { return analyseAnew(withOwnLocations(stages)); });
    shader.interfaces = withUserLocations(shader.interfaces, stages);
    shader.notes = withUserLocations(shader.notes, stages);
    if (shader.deepCondition)
        restoreLocation(*shader.deepCondition, stages);
    if (stages.size() > 1 && shader.interfaces.size() == stages.size())
        shader.mismatches = checkStages(shader.interfaces, stages[0].profile);

    // A profile speaks for other devices, so what this driver lets through does not count.
    const bool strict = stages[0].profile != Profile::Gl45;
    if (strict && hasErrors(shader.notes))
        failCompiling(shader.notes);
    if (hasErrors(shader.mismatches) && (strict || stages[1].stage == Stage::Geometry))
        throw Error(Fault::Kernel, shader.mismatches);
    shader.stages = std::move(stages);
    return shader;
}

void GlslAnalyser::trim() {
    recent_.trim([](const Shader& shader) { return shader.spirv.use_count() > 1; });
}

std::vector<StageSource> GlslFrontEnd::read(const CompileRequest& request, const Capabilities& device) {
    Defines defines = request.defines;
    defines.insert(device.macros.begin(), device.macros.end());
    std::vector<StageSource> stages;
    for (const auto& [path, namedAt, stage] : request.files) {
        if (languageOf(path) != Language::Glsl)
            failInput(namedAt, languageOf(path) == Language::Hlsl
                                   ? "HLSL can only be a compute or a graph pass"
                                   : "OpenCL kernels can only be compute passes");
        stages.push_back(loadGlsl(path, sources_,
                                  {stage, defines, device.glslVersion, request.profile, device.compiler,
                                   request.prelude, request.lesson},
                                  namedAt));
    }
    return stages;
}

Shader GlslFrontEnd::compile(const CompileRequest& request, const Capabilities& device) {
    return analyser_.analyse(read(request, device));
}

} // namespace gpulab
