#include "base/files.h"
#include "cl/program.h"
#include "cli/commands.h"
#include "cli/reflection_report.h"
#include "hlsl/module.h"
#include "kernel/glslang_check.h"
#include "kernel/includes.h"
#include "kernel/opencl_source.h"
#include "lesson/catalog.h"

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

/// A lesson's kernels need its defines and resources, which only a run supplies.
void refuseLesson(const std::string& path) {
    if (!isFolder(path) && extensionOf(path) != ".json" && (isFile(path) || !namesShippedLesson(path)))
        return;
    const std::string folder = isFolder(path) ? path : folderOf(locateLesson(path));
    Names kernels = listFolder(folder);
    std::erase_if(kernels, [](const std::string& name) { return !isKernelFile(name); });
    std::ranges::stable_partition(kernels,
                                  [](const std::string& name) { return extensionOf(name) != ".glsl"; });
    failInput({path}, fmt::format("compile takes a kernel file{}. To compile a whole lesson and run it, use "
                                  "'gpulab run {}'",
                                  kernels.empty() ? "" : ", such as " + joinPath(folder, kernels[0]), path));
}

std::vector<GlslSource> loadStages(const Names& paths, const Defines& defines, Profile profile) {
    Sources sources;
    std::vector<GlslSource> stages;
    for (const std::string& path : paths) {
        const MappedSource expanded = expandIncludes(path, sources);
        const Stage stage = stageOf(expanded);
        if (stage == Stage::Compute && paths.size() > 1)
            failInput({path}, "a compute shader is no stage of a draw: give this file alone");
        for (const GlslSource& other : stages)
            if (other.stage == stage)
                failInput({path}, fmt::format("a draw has one {} shader, and that is {}", toString(stage),
                                              other.code.file));
        stages.push_back(prepareGlsl(expanded, stage, defines, 450, profile));
    }
    return stages;
}

void printStage(const Json& entry, bool isFirst, bool amongOthers) {
    const std::string heading =
        fmt::format("{}: {} shader\n", entry.stringAt("file"), entry.stringAt("stage"));
    if (entry.find("glsl")) {
        fmt::print("{}{}", amongOthers ? "// " + heading : "", entry.stringAt("glsl"));
    } else if (entry.boolAt("ok")) {
        fmt::print("{}{}", isFirst ? "" : "\n", heading);
        printReflection(entry);
    }
}

/// The top level of the JSON describes the first file, and "stages" all of them.
Fault compileGlsl(const std::vector<GlslSource>& stages, const Options& options) {
    const GlslSource& first = stages[0];
    Json json = Json::object().set("ok", true).set("file", options.path).set("stage", toString(first.stage));
    json.set("diagnostics", Json::array());
    Diagnostics diagnostics;
    std::vector<StageInterface> interfaces;
    Json listed = Json::array();
    for (const GlslSource& source : stages) {
        const GlslCheck check = checkGlsl(source);
        addUnique(diagnostics, check.diagnostics);
        Json entry = Json::object().set("file", source.code.file).set("stage", toString(source.stage));
        entry.set("ok", check.reflection.has_value());
        if (check.reflection && check.interface) {
            if (&source == &first)
                addReflection(json, *check.reflection, source.stage);
            addReflection(entry, *check.reflection, source.stage);
            addInterface(entry, *check.interface);
            interfaces.push_back(*check.interface);
        }
        listed.add(options.emit.empty() ? entry : entry.set("glsl", source.code.text));
    }
    if (interfaces.size() == stages.size())
        addUnique(diagnostics, checkStages(interfaces, first.profile));
    printDiagnostics(diagnostics);

    json.set("ok", !hasErrors(diagnostics)).set("diagnostics", toJson(diagnostics));
    json.set("profile", toString(first.profile)).set("stages", listed);
    if (options.json)
        fmt::print("{}\n", (options.emit.empty() ? json : json.set("glsl", first.code.text)).dump(false));
    else
        for (const Json& entry : listed.items)
            printStage(entry, &entry == listed.items.data(), stages.size() > 1);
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
    const Profile profile = options.profile.empty() ? Profile::Gl45 : parseProfile(options.profile);
    Names paths = options.morePaths;
    paths.insert(paths.begin(), options.path);
    for (const std::string& path : paths) {
        refuseLesson(path);
        const bool glsl = !hlsl::isHlslFile(path) && !isOpenClFile(path);
        if (!glsl && paths.size() > 1)
            failInput({path}, "only the GLSL stages of a draw can be checked together: give this file alone");
        if (!glsl && profile == Profile::Es31)
            failInput({path}, "the es31 profile is for GLSL files");
    }
    if (hlsl::isHlslFile(options.path))
        return compileHlsl(defines, options);
    if (!options.entry.empty())
        failInput({}, "--entry is for HLSL files");
    if (Sources sources; isOpenClFile(options.path))
        return compileOpenCl(prepareOpenCl(expandIncludes(options.path, sources), defines), options);
    return compileGlsl(loadStages(paths, defines, profile), options);
}

} // namespace gpulab
