#include "runtime/kernel_loading.h"

#include "base/files.h"
#include "hlsl/module.h"
#include "kernel/includes.h"
#include "kernel/opencl_screen.h"

namespace gpulab {

std::shared_ptr<const cl::Program> loadOpenCl(const Word& file, Defines defines, Sources& sources,
                                              Device& device, bool guard) {
    const MappedSource expanded = expandIncludes(file.text, sources, file.where);
    cl::Queue* queue = device.openCl();
    if (!queue)
        throw Error(
            Fault::Device, file.where,
            "this kernel needs OpenCL, and there is no OpenCL device. Install your GPU's OpenCL driver, "
            "or PoCL, which runs on any CPU (on Debian: sudo apt install pocl-opencl-icd). PoCL must be able "
            "to write in ~/.cache, or in $POCL_CACHE_DIR");
    defines["GPULAB"] = "1";
    if (queue->info().gpu)
        defines["GPULAB_OPENCL_GPU"] = "1";
    if (queue->info().nvidia)
        defines["GPULAB_OPENCL_NVIDIA"] = "1";
    device.onActivity("compiling " + fileNameOf(expanded.file), {expanded.file});
    MappedSource source = prepareOpenCl(expanded, defines);
    if (sources.boundary().confines())
        source = withoutCompilerIncludes(queue->info().gpu ? source : withoutNativeCode(source));
    try {
        return device.kernels().get(*queue, source, guard);
    } catch (const Error& error) {
        throw explainScreening(error, source);
    }
}

GlslSource loadStage(const Word& file, Stage stage, Defines defines, Sources& sources,
                     const DeviceInfo& device, Profile profile) {
    if (isOpenClFile(file.text))
        failInput(file.where, "OpenCL kernels can only be compute passes");
    if (hlsl::isHlslFile(file.text))
        failInput(file.where, "HLSL can only be a compute or a graph pass");
    defines.merge(deviceDefines(device));
    return prepareGlsl(expandIncludes(file.text, sources, file.where), stage, defines, device.glslVersion,
                       profile);
}

} // namespace gpulab
