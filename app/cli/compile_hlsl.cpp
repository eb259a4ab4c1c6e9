#include "cli/compile.h"
#include "cli/reflection_report.h"
#include "compiler/glsl/glslang_check.h"
#include "compiler/glsl/own_locations.h"
#include "compiler/hlsl/hlsl_front_end.h"
#include "graph/kernels.h"
#include "graph/topology.h"
#include "runtime/build/playground_resources.h"

namespace gpulab {
namespace {

/// With no driver to ask, the least that OpenGL 4.5 promises.
DeviceInfo plainDevice() {
    return {.maxGroups = {65535, 65535, 65535},
            .maxGroupThreads = 1024,
            .maxSharedBytes = 32 << 10,
            .maxStorageBlockBytes = 1 << 27};
}

Json describeRecord(const std::string& name, const std::optional<hlsl::RecordInfo>& record) {
    if (!record)
        return Json::object().set("name", name).set("type", "empty");
    Json json = Json::object().set("name", name).set("type", record->layout.typeName);
    json.set("bytes", record->layout.size);
    const Json layout = toJson(record->layout);
    const Json* members = layout.find("members");
    return members ? json.set("members", *members) : json;
}

Json describeNode(const graph::Topology& topology, std::size_t index) {
    const graph::Topology::Node& node = topology.nodes[index];
    Json json = Json::object().set("name", node.name).set("function", node.info.function);
    json.set("launch", hlsl::nameOf(node.info.launch)).set("level", node.level).set("levels", node.levels);
    if (node.info.launch == hlsl::Launch::Broadcasting)
        json.set(node.info.gridFromRecord ? "max_grid" : "grid", Json::arrayOf(node.info.grid));
    Json records = Json::array().add(describeRecord("input", node.info.input));
    for (std::size_t i = 0; i < node.info.outputs.size(); ++i) {
        const hlsl::OutputInfo& output = node.info.outputs[i];
        Names targets;
        for (const graph::Topology::Edge& edge : topology.edges)
            if (edge.from == index && edge.output == i)
                targets.push_back(topology.nodes[edge.to].name);
        records.add(describeRecord(output.name, output.record)
                        .set("max_records", output.maxRecords)
                        .set("to", join(targets, " ")));
    }
    return json.set("records", records);
}

class HlslReport {
public:
    explicit HlslReport(const Options& options) : options_(options) {}

    void check(const Defines& defines) {
        Sources sources;
        const hlsl::Module module(options_.path, sources, defines);
        diagnostics_ = module.warnings();
        const hlsl::Target target{
            [](const std::string& name) { return name == renderTargetName ? renderTargetFormat : ""; }};
        Names kernels = module.kernelNames();
        const bool isGraph = !module.nodes().empty() && !contains(kernels, options_.entry);
        // Without any, `translateKernel` says what is missing.
        if (!isGraph && (!options_.entry.empty() || kernels.empty()))
            kernels = {options_.entry};
        for (const std::string& name : kernels) {
            const hlsl::Translation translation = module.translateKernel(name, target, {options_.path});
            add(kernels_, Json::object().set("name", name), kernelSource(translation), translation);
        }
        if (!isGraph)
            return;
        const graph::Topology topology = graph::link(module.nodes(), options_.entry, {options_.path});
        addUnique(diagnostics_, topology.warnings);
        entry_ = topology.nodes[topology.entry].name;
        for (std::size_t i = 0; i < topology.nodes.size(); ++i) {
            const hlsl::Translation translation = module.translateNode(i, target);
            add(nodes_, describeNode(topology, i),
                graph::nodeKernel(topology.nodes[i].info, translation, plainDevice()), translation);
        }
    }

    void fail(const Error& error) {
        diagnostics_.insert(diagnostics_.begin(), error.diagnostics().begin(), error.diagnostics().end());
        fault_ = error.fault();
    }

    Fault print() const {
        printDiagnostics(diagnostics_);
        if (options_.json) {
            Json json = Json::object().set("ok", fault_ == Fault::None).set("file", options_.path);
            json.set("stage", "hlsl").set("diagnostics", toJson(diagnostics_));
            json.set("kernels", kernels_).set("entry", entry_).set("nodes", nodes_);
            printJson(json);
            return fault_;
        }
        for (const Json* list : {&kernels_, &nodes_})
            for (const Json& entry : list->items)
                if (!options_.emit.empty())
                    fmt::print("// {}\n{}", entry.stringAt("name"), entry.stringAt("glsl"));
                else if (fault_ == Fault::None)
                    printEntry(entry);
        return fault_;
    }

private:
    void add(Json& list, Json entry, StageSource source, const hlsl::Translation& translation) {
        source.code.file = options_.path;
        source.code.translated = true;
        GlslCheck check = checkGlsl(source);
        for (Diagnostic& diagnostic : check.diagnostics)
            diagnostic.message.insert(0, translatedPrefix);
        addUnique(diagnostics_, check.diagnostics);
        // The scheduler packs a thread launch's records into groups that are none of the node's business.
        if (check.reflection && entry.stringAt("launch") == hlsl::nameOf(hlsl::Launch::Thread))
            check.reflection->groupSize = {1, 1, 1};
        if (check.reflection)
            addReflection(entry, inHlslTerms(*check.reflection, translation), Stage::Compute);
        else
            fault_ = Fault::Kernel;
        list.add(options_.emit.empty() ? entry : entry.set("glsl", source.code.text));
    }

    static Reflection inHlslTerms(const Reflection& glsl, const hlsl::Translation& translation) {
        Reflection hlsl{glsl.groupSize};
        const auto rename = [&](auto entry) {
            if (const auto found = translation.bindingNames.find(entry.name);
                found != translation.bindingNames.end())
                entry.name = found->second;
            return entry;
        };
        for (BlockInfo block : translation.blocks) {
            block.instance.clear();
            hlsl.add({.blocks = {rename(block)}});
        }
        for (const ImageInfo& image : glsl.images)
            hlsl.images.push_back(rename(image));
        return hlsl;
    }

    void printEntry(const Json& entry) const {
        const Json* records = entry.find("records");
        const double level = entry.numberAt("level");
        if (!records) {
            fmt::print("{}: kernel {}\n", options_.path, entry.stringAt("name"));
        } else {
            fmt::print("{}: {} node {}, {}\nrecords:\n", options_.path, entry.stringAt("launch"),
                       entry.stringAt("name"),
                       level < 0 ? "never reached" : fmt::format("level {}", level + 1));
            printEntries(*records, 1);
        }
        printReflection(entry);
        fmt::print("\n");
    }

    const Options& options_;
    Diagnostics diagnostics_;
    Fault fault_ = Fault::None;
    Json kernels_ = Json::array();
    Json nodes_ = Json::array();
    std::string entry_;
};

} // namespace

Fault compileHlsl(const Defines& defines, const Options& options) {
    HlslReport report(options);
    try {
        report.check(defines);
    } catch (const Error& error) {
        report.fail(error);
    }
    return report.print();
}

} // namespace gpulab
