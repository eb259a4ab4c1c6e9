#include "runtime/build/kernel_loading.h"

#include "base/files.h"
#include "compiler/clang/opencl_screen.h"
#include "compiler/hlsl/module.h"
#include "runtime/bind/binding_checks.h"

namespace gpulab {

MappedSource readOpenCl(const Word& file, Defines defines, Sources& sources, cl::Queue& queue,
                        Diagnostics& warnings) {
    defines.merge(queue.macros());
    MappedSource source = loadOpenClSource(
        file.text, sources, defines, [&](const std::string& text) { return queue.compilerLog(text); },
        warnings, file.where);
    if (!sources.boundary().confines())
        return source;
    return withoutCompilerIncludes(queue.info().gpu ? source : withoutNativeCode(source));
}

std::shared_ptr<const cl::Program> loadOpenCl(const Word& file, Defines defines, Sources& sources,
                                              Devices& device, bool guard, Diagnostics& warnings) {
    // A missing file comes before a missing device.
    sources.read(sources.resolve(file.text), file.where);
    cl::Queue* queue = device.openCl();
    if (!queue)
        throw Error(
            Fault::Device, file.where,
            "this kernel needs OpenCL, and there is no OpenCL device. Install your GPU's OpenCL driver, "
            "or PoCL, which runs on any CPU (on Debian: sudo apt install pocl-opencl-icd). PoCL must be able "
            "to write in ~/.cache, or in $POCL_CACHE_DIR");
    device.onActivity("compiling " + fileNameOf(file.text), {sources.resolve(file.text)});
    const MappedSource source = readOpenCl(file, std::move(defines), sources, *queue, warnings);
    try {
        return device.kernels().get(*queue, source, guard);
    } catch (const Error& error) {
        throw explainScreening(error, source);
    }
}

void compileOnDriver(const Names& files, const Defines& defines, Devices& device) {
    device.onActivity("compiling " + fileNameOf(files.at(0)), {files[0]});
    Sources sources;
    std::vector<StageSource> stages;
    for (const std::string& file : files)
        stages.push_back(loadStage({file}, std::nullopt, defines, sources, device.info(), Profile::Gl45));
    const auto order = [](const StageSource& each) {
        return each.stage == Stage::Fragment ? 2 : each.stage == Stage::Geometry;
    };
    std::ranges::sort(stages, {}, order);
    const StageSource& first = stages[0];
    if (first.stage == Stage::Compute || first.shadertoy ||
        (first.stage == Stage::Vertex && stages.back().stage == Stage::Fragment))
        return refuseUnbindable(*device.kernels().get(stages, true));
    // The other stages are missing, so there is nothing to link. The code behind printf comes with linking.
    for (const StageSource& stage : stages)
        if (!stage.code.mentions("printf") && !stage.code.mentions("assert"))
            if (const Diagnostics errors = gl::compileAlone(stage); hasErrors(errors))
                throw Error(Fault::Kernel, errors);
}

StageSource loadStage(const Word& file, std::optional<Stage> stage, Defines defines, Sources& sources,
                      const DeviceInfo& device, Profile profile) {
    if (isOpenClFile(file.text))
        failInput(file.where, "OpenCL kernels can only be compute passes");
    if (hlsl::isHlslFile(file.text))
        failInput(file.where, "HLSL can only be a compute or a graph pass");
    defines.merge(deviceDefines(device));
    return loadGlsl(file.text, sources, {stage, defines, device.glslVersion, profile, gl::driverLog},
                    file.where);
}

} // namespace gpulab
