#include "base/files.h"
#include "cl/program.h"
#include "cli/commands.h"
#include "kernel/glslang_check.h"
#include "kernel/includes.h"
#include "kernel/opencl_source.h"

namespace gpulab {
namespace {

const char* accessText(Access access) {
    return access.reads && access.writes ? "read-write"
           : access.writes               ? "write"
           : access.reads                ? "read"
                                         : "unused";
}

Json toJson(const Layout& layout) {
    Json json =
        Json::object().set("name", layout.name).set("type", layout.typeName).set("offset", layout.offset);
    const Layout* inner = &layout;
    if (layout.typeName.ends_with(']'))
        json.set("stride", layout.stride);
    while (inner->kind == Layout::Kind::Array)
        inner = inner->children.data();
    Json members = Json::array();
    for (const Layout& member : inner->children)
        members.add(toJson(member));
    return members.items.empty() ? json : json.set("members", members);
}

Json toJson(const std::vector<VariableInfo>& variables) {
    Json list = Json::array();
    for (const VariableInfo& variable : variables)
        list.add(Json::object().set("name", variable.name).set("type", variable.typeName));
    return list;
}

void addReflection(Json& json, const Reflection& reflection, Stage stage) {
    if (stage == Stage::Compute)
        json.set("group_size", Json::arrayOf(reflection.groupSize));
    Json blocks = Json::array();
    for (const BlockInfo& block : reflection.blocks)
        blocks.add(Json::object()
                       .set("name", block.name)
                       .set("type", block.storage ? "buffer" : "uniform")
                       .set("instance", block.instance)
                       .set("access", accessText(block.access))
                       .set("members", toJson(block.layout).require("members")));
    Json textures = Json::array();
    for (const ImageInfo& image : reflection.images)
        textures.add(Json::object()
                         .set("name", image.name)
                         .set("type", image.sampled ? "sampler" : "image")
                         .set("format", image.format)
                         .set("access", accessText(image.access)));
    json.set("blocks", blocks).set("textures", textures).set("uniforms", toJson(reflection.uniforms));
    json.set("inputs", toJson(reflection.inputs)).set("outputs", toJson(reflection.outputs));
}

void printEntries(const Json& list, int depth) {
    for (const Json& entry : list.items) {
        Names details;
        for (const Json& member : entry.items)
            if (member.is(Json::Kind::Number))
                details.push_back(fmt::format("{} {}", member.name, member.number));
            else if (!member.text.empty() && !isOneOf(member.name, {"name", "type"}))
                details.push_back(member.name == "instance" ? "as " + member.text : member.text);
        fmt::print("{:{}}{} {}{}\n", "", 2 * depth, entry.stringAt("type"), entry.stringAt("name"),
                   details.empty() ? "" : "  (" + join(details, ", ") + ")");
        if (const Json* members = entry.find("members"))
            printEntries(*members, depth + 1);
    }
}

void printReflection(const Json& json) {
    fmt::print("{}: {} shader\n", json.stringAt("file"), json.stringAt("stage"));
    if (const Json* size = json.find("group_size"))
        fmt::print("group size: {} x {} x {}\n", size->items[0].number, size->items[1].number,
                   size->items[2].number);
    for (const char* section : {"blocks", "textures", "uniforms", "inputs", "outputs"})
        if (!json.require(section).items.empty()) {
            fmt::print("{}:\n", section);
            printEntries(json.require(section), 1);
        }
}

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
    Sources sources;
    const MappedSource expanded = expandIncludes(options.path, sources);
    if (extensionOf(options.path) == ".cl")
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
    else if (check.reflection)
        printReflection(json);
    return check.reflection ? Fault::None : Fault::Kernel;
}

} // namespace gpulab
