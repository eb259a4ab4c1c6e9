#include "cli/compile.h"
#include "cli/reflection_report.h"
#include "compiler/clang/opencl_screen.h"
#include "device/cl/program.h"
#include "runtime/build/kernel_loading.h"

namespace gpulab {

/// OpenCL has no compiler apart from its drivers', so this needs a device, though a CPU will do.
Fault compileOpenCl(const Defines& defines, const Options& options) {
    Sources sources;
    sources.read(options.path); // A missing file comes before a missing device.
    const std::unique_ptr<cl::Queue> queue = cl::Queue::open("");
    if (!queue)
        failDevice("checking OpenCL C needs an OpenCL device (on Debian, install pocl-opencl-icd)");
    Diagnostics diagnostics;
    Json kernels = Json::array();
    MappedSource source;
    try {
        source = readOpenCl({options.path}, defines, sources, *queue, diagnostics);
        const cl::Program program(*queue, source, true);
        addUnique(diagnostics, program.notes);
        for (const std::string& name : program.entryNames()) {
            Json arguments = Json::array();
            for (const cl::Argument& argument : program.entry(name, {}).arguments) {
                if (argument.kind ==
                    cl::Argument::Kind::Unsupported) // Another of the file's kernels may still run.
                    diagnostics.push_back(
                        {program.entryNames().size() > 1 ? Severity::Warning : Severity::Error,
                         program.source.locateName(argument.name, name), cl::whyUnsupported(argument)});
                const bool pointer =
                    argument.kind == cl::Argument::Kind::Buffer || argument.kind == cl::Argument::Kind::Local;
                arguments.add(Json::object()
                                  .set("name", argument.name)
                                  .set("type", argument.typeName + (pointer ? "*" : ""))
                                  .set("access", argument.kind == cl::Argument::Kind::Local
                                                     ? "local"
                                                     : accessText({argument.reads, argument.writes})));
            }
            kernels.add(Json::object().set("name", name).set("type", "kernel").set("members", arguments));
        }
    } catch (const Error& error) {
        if (error.fault() != Fault::Kernel)
            throw;
        diagnostics = explainScreening(error, source).diagnostics();
    }
    printDiagnostics(diagnostics);
    if (options.json)
        printJson(Json::object()
                      .set("ok", !hasErrors(diagnostics))
                      .set("file", options.path)
                      .set("stage", "opencl")
                      .set("diagnostics", toJson(diagnostics))
                      .set("kernels", kernels));
    else
        printEntries(kernels, 0);
    return hasErrors(diagnostics) ? Fault::Kernel : Fault::None;
}

} // namespace gpulab
