#include "base/files.h"
#include "cl/program.h"
#include "cli/commands.h"
#include "cli/reflection_report.h"
#include "hlsl/module.h"
#include "kernel/glslang_check.h"
#include "kernel/includes.h"
#include "kernel/opencl_source.h"

namespace gpulab {
namespace {

/// OpenCL has no compiler apart from its drivers', so this needs a device, though a CPU will do.
Fault compileOpenCl(const MappedSource& source, const Options& options) {
    const std::unique_ptr<cl::Queue> queue = cl::Queue::open("");
    if (!queue)
        failDevice("checking OpenCL C needs an OpenCL device (on Debian, install pocl-opencl-icd)");
    Diagnostics diagnostics;
    Json kernels = Json::array();
    try {
        const cl::Program program(*queue, source, false);
        diagnostics = program.notes;
        for (const std::string& name : program.entryNames()) {
            Json arguments = Json::array();
            for (const cl::Argument& argument : program.entry(name, {}).arguments) {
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
        diagnostics = error.diagnostics();
    }
    printDiagnostics(diagnostics);
    if (options.json)
        fmt::print("{}\n", Json::object()
                               .set("ok", !hasErrors(diagnostics))
                               .set("file", options.path)
                               .set("stage", "opencl")
                               .set("diagnostics", toJson(diagnostics))
                               .set("kernels", kernels)
                               .dump(false));
    else
        printEntries(kernels, 0);
    return hasErrors(diagnostics) ? Fault::Kernel : Fault::None;
}

} // namespace

Fault compileCommand(const Options& options) {
    Defines defines{{"GPULAB", "1"}};
    for (const std::string& define : options.defines) {
        const auto [name, value] =
            splitAssignment(contains(define, '=') ? define : define + "=1", "-D NAME=VALUE");
        if (!isIdentifier(name))
            failInput({}, fmt::format("-D: '{}' cannot be the name of a macro", name));
        defines[name] = value;
    }
    if (hlsl::isHlslFile(options.path))
        return compileHlsl(defines, options);
    if (!options.entry.empty())
        failInput({}, "--entry is for HLSL files");
    Sources sources;
    const MappedSource expanded = expandIncludes(options.path, sources);
    if (isOpenClFile(options.path))
        return compileOpenCl(prepareOpenCl(expanded, defines), options);
    const GlslSource source = prepareGlsl(expanded, stageOf(expanded), defines, 450);
    const GlslCheck check = checkGlsl(source);
    printDiagnostics(check.diagnostics);

    Json json = Json::object()
                    .set("ok", check.reflection.has_value())
                    .set("file", options.path)
                    .set("stage", toString(source.stage));
    json.set("diagnostics", toJson(check.diagnostics));
    if (check.reflection)
        addReflection(json, *check.reflection, source.stage);
    if (options.json)
        fmt::print("{}\n", (options.emit.empty() ? json : json.set("glsl", source.code.text)).dump(false));
    else if (!options.emit.empty())
        fmt::print("{}", source.code.text);
    else if (check.reflection) {
        fmt::print("{}: {} shader\n", options.path, toString(source.stage));
        printReflection(json);
    }
    return check.reflection ? Fault::None : Fault::Kernel;
}

} // namespace gpulab
