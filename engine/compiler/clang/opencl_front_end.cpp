#include "compiler/clang/opencl_front_end.h"

#include "compiler/clang/opencl_screen.h"
#include "compiler/clang/opencl_source.h"

namespace gpulab {

Shader OpenClFrontEnd::compile(const CompileRequest& request, const Capabilities& device) {
    const CompileRequest::File& file = request.files.at(0);
    Defines defines = request.defines;
    defines.insert(device.macros.begin(), device.macros.end());
    MappedSource code =
        loadOpenClSource(file.path, sources_, defines, device.compiler, warnings_, file.namedAt);
    if (sources_.boundary().confines())
        code = withoutCompilerIncludes(device.runsNativeCode ? withoutNativeCode(code) : code);
    return {Language::OpenCl, {{.code = std::move(code)}}};
}

} // namespace gpulab
