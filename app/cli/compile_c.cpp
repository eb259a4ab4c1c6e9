#include "cli/compile.h"
#include "cli/reflection_report.h"
#include "compiler/clang/clang_front_end.h"
#include "compiler/clang/opencl_front_end.h"
#include "runtime/build/kernel_library.h"

namespace gpulab {

Fault compileC(const Defines& defines, const Options& options) {
    Sources sources;
    sources.read(options.path); // A missing file comes before a missing compiler.
    const bool isCuda = languageOf(options.path) == Language::Cuda;
    std::unique_ptr<Device> device = isCuda ? nullptr : openOpenCl("");
    const bool usesClang = !device;
    if (usesClang)
        device = openVirtualGpu(1);
    Diagnostics diagnostics;
    Json kernels = Json::array();
    try {
        const CompileRequest request{.files = {{options.path}},
                                     .entry = options.entry,
                                     .entryNamedAt = {options.path},
                                     .defines = defines};
        ClangCache cache;
        const std::shared_ptr<const Kernel> kernel = KernelLibrary().get(
            usesClang ? ClangFrontEnd(sources, cache).compile(request, {})
                      : OpenClFrontEnd(sources, diagnostics).compile(request, device->capabilities()),
            *device);
        addUnique(diagnostics, kernel->notes);
        const std::vector<EntryPoint>& entries = kernel->entries;
        for (const EntryPoint& entry : entries) {
            const std::string& name = entry.name;
            if (entry.unsupported)
                addUnique(diagnostics, {*entry.unsupported});
            Json arguments = Json::array();
            for (const KernelArgument& argument : entry.arguments) {
                if (argument.kind ==
                    KernelArgument::Kind::Unsupported) // Another of the file's kernels may still run.
                    diagnostics.push_back({entries.size() > 1 ? Severity::Warning : Severity::Error,
                                           kernel->stages[0].code.locateName(argument.name, name),
                                           whyUnsupported(argument)});
                const bool pointer = argument.kind == KernelArgument::Kind::Buffer ||
                                     argument.kind == KernelArgument::Kind::Local;
                arguments.add(Json::object()
                                  .set("name", argument.name)
                                  .set("type", argument.typeName + (pointer ? "*" : ""))
                                  .set("access", argument.kind == KernelArgument::Kind::Local
                                                     ? "local"
                                                     : accessText({argument.reads, argument.writes})));
            }
            kernels.add(Json::object().set("name", name).set("type", "kernel").set("members", arguments));
        }
    } catch (const Error& error) {
        if (error.fault() != Fault::Kernel)
            throw;
        diagnostics = error.diagnostics();
    }
    printDiagnostics(diagnostics);
    if (options.json)
        printJson(Json::object()
                      .set("ok", !hasErrors(diagnostics))
                      .set("file", options.path)
                      .set("stage", isCuda ? "cuda" : "opencl")
                      .set("diagnostics", toJson(diagnostics))
                      .set("kernels", kernels));
    else
        printEntries(kernels, 0);
    return hasErrors(diagnostics) ? Fault::Kernel : Fault::None;
}

} // namespace gpulab
