#include "cli/compile.h"
#include "cli/reflection_report.h"
#include "compiler/glsl/glslang_check.h"
#include "runtime/build/kernel_library.h"

namespace gpulab {
namespace {

std::vector<StageSource> loadStages(const Names& paths, const Defines& defines, Profile profile) {
    Sources sources;
    std::vector<StageSource> stages;
    for (const std::string& path : paths) {
        StageSource source = loadGlsl(path, sources, {.defines = defines, .profile = profile});
        const Stage stage = source.stage;
        if (stage == Stage::Compute && paths.size() > 1)
            failInput({path}, "a compute shader is no stage of a draw: give this file alone");
        for (const StageSource& other : stages)
            if (other.stage == stage)
                failInput({path}, fmt::format("a draw has one {} shader, and that is {}", toString(stage),
                                              other.code.file));
        stages.push_back(std::move(source));
    }
    return stages;
}

/// An extension that this driver lacks says nothing against the kernel.
bool asksTooMuch(const Diagnostic& error) {
    const std::string message = toLower(error.message);
    return message.find("extension") != std::string::npos && message.find("support") != std::string::npos;
}

/// glslang's diagnostics, once the driver has had the last word, as it has in a run.
Diagnostics withDriversVerdict(Diagnostics own, const Names& paths, const Defines& defines,
                               const Options& options) {
    JobResult result;
    try {
        result =
            Worker(options.device).run({.kind = Job::Kind::Compile, .stages = paths, .defines = defines});
    } catch (const Error& error) {
        result = {error.fault(), error.diagnostics()};
    }
    if (result.fault == Fault::None) {
        for (Diagnostic& each : own)
            if (each.severity == Severity::Error && paths.size() == 1)
                each = {Severity::Note, each.where, std::string(glslangAloneRejects) + each.message};
        addUnique(own, result.diagnostics);
    } else if (result.fault == Fault::Device) {
        own.push_back(
            {Severity::Note, {paths[0]}, "only glslang has checked this, since there is no OpenGL device"});
    } else if (!hasErrors(own)) {
        const Diagnostic& first = result.diagnostics.at(0);
        if (std::ranges::any_of(result.diagnostics, asksTooMuch))
            own.push_back({Severity::Warning, first.where,
                           "this device cannot run the kernel, though another may: " + first.message});
        else
            addUnique(own, result.diagnostics);
    }
    return own;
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

} // namespace

/// The top level of the JSON describes the first file, and "stages" all of them.
Fault compileGlsl(const Names& paths, const Defines& defines, Profile profile, const Options& options) {
    std::vector<StageSource> stages;
    try {
        stages = loadStages(paths, defines, profile);
    } catch (const Error& error) {
        if (options.json && error.fault() == Fault::Kernel)
            printJson(Json::object()
                          .set("ok", false)
                          .set("file", options.path)
                          .set("diagnostics", toJson(error.diagnostics())));
        throw;
    }
    const StageSource& first = stages[0];
    Json json = Json::object().set("ok", true).set("file", options.path).set("stage", toString(first.stage));
    json.set("diagnostics", Json::array());
    Diagnostics diagnostics;
    std::vector<StageInterface> interfaces;
    Json listed = Json::array();
    for (const StageSource& source : stages) {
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
    if (profile == Profile::Gl45)
        diagnostics = withDriversVerdict(std::move(diagnostics), paths, defines, options);
    printDiagnostics(diagnostics);

    json.set("ok", !hasErrors(diagnostics)).set("diagnostics", toJson(diagnostics));
    json.set("profile", toString(first.profile)).set("stages", listed);
    if (options.json)
        printJson(options.emit.empty() ? json : json.set("glsl", first.code.text));
    else
        for (const Json& entry : listed.items)
            printStage(entry, &entry == listed.items.data(), stages.size() > 1);
    return hasErrors(diagnostics) ? Fault::Kernel : Fault::None;
}

} // namespace gpulab
