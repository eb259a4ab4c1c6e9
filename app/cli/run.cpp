#include "cli/commands.h"
#include "worker/sim_run.h"

namespace gpulab {
namespace {

Json toJson(const ResourceInfo& resource) {
    const Shape& shape = resource.shape;
    Json json = Json::object();
    json.set("name", resource.name)
        .set(resource.isTexture ? "texture" : "buffer", resource.typeName)
        .set("count", shape.count);
    if (shape.width > 0)
        json.set("width", shape.width).set("height", shape.height).set("layers", shape.layers);
    return json;
}

Json toJson(const GraphReport& graph) {
    Json nodes = Json::array();
    for (const GraphReport::Node& node : graph.nodes)
        nodes.add(Json::object()
                      .set("name", node.name)
                      .set("launch", launchName(node.launch))
                      .set("level", node.level)
                      .set("records", node.records)
                      .set("waiting", node.waiting)
                      .set("groups", node.groups)
                      .set("ms", node.ms));
    Json edges = Json::array();
    for (const GraphReport::Edge& edge : graph.edges)
        edges.add(Json::object()
                      .set("from", graph.nodes[edge.from].name)
                      .set("to", graph.nodes[edge.to].name)
                      .set("output", edge.output)
                      .set("record_type", edge.recordType)
                      .set("records", edge.records)
                      .set("probe", edge.probe));
    return Json::object()
        .set("pass", graph.pass)
        .set("entry", graph.nodes[graph.entry].name)
        .set("levels", graph.levels)
        .set("levels_run", graph.levelsRun)
        .set("queue_bytes", graph.queueBytes)
        .set("nodes", nodes)
        .set("edges", edges);
}

Json toJson(const CaptureReport& capture) {
    return Json::object()
        .set("pass", capture.pass)
        .set("buffer", capture.buffer)
        .set("primitive", std::array{"points", "lines", "triangles"}.at(capture.primitiveVertices - 1))
        .set("primitives_in", capture.primitivesIn)
        .set("primitives_out", capture.primitivesOut)
        .set("vertices", capture.vertices)
        .set("overflow", capture.overflow);
}

/// The findings go first, since they may be the cause of a crash.
JobResult runSanitized(const Job& job, const Options& options) {
    SimRun run(job, options.device, options.timeout);
    while (run.running())
        run.poll(0.1);
    JobResult result = run.result();
    const sim::SanitizerReport& report = run.simulation().report;
    if (result.fault != Fault::None && run.simulation().dispatches.empty() && report.findings.empty()) {
        result.simulation.reset();
        return result;
    }
    const Diagnostics found = sim::toDiagnostics(report);
    result.diagnostics.insert(result.diagnostics.begin(), found.begin(), found.end());
    if (!report.findings.empty())
        result.fault = std::max(result.fault, Fault::Kernel);
    return result;
}

void printCoverage(const sim::SanitizerReport& report) {
    for (const sim::Coverage& pass : report.coverage)
        if (pass.state == sim::Coverage::State::Complete)
            fmt::print(stderr, "pass '{}': {}\n", pass.pass, toString(pass));
    fmt::print(stderr, "sanitizer: {}\n", summary(report));
}

} // namespace

Fault runCommand(const Options& options) {
    JobResult result;
    try {
        const Job job = jobOf(Job::Kind::Run, options);
        result =
            job.simulation ? runSanitized(job, options) : Worker(options.device, options.timeout).run(job);
    } catch (const Error& error) {
        result = {error.fault(), error.diagnostics()};
    }
    fmt::print(stderr, "{}", result.kernelOutput);
    printDiagnostics(result.diagnostics);
    if (result.simulation)
        printCoverage(result.simulation->report);
    for (const std::string& line : result.printed)
        fmt::print("{}\n", line);
    if (options.json) {
        Json json = Json::object()
                        .set("ok", result.fault == Fault::None)
                        .set("diagnostics", toJson(result.diagnostics));
        if (result.fault == Fault::None) {
            Json resources = Json::array();
            for (const ResourceInfo& resource : result.resources)
                resources.add(toJson(resource));
            json.set("device", result.benchmark.device)
                .set("frames", options.frames)
                .set("resources", resources);
            if (!result.simulation)
                json.set("timings", toJson(result.benchmark.timings));
        }
        if (result.simulation)
            json.set("sanitizer", sim::toJson(result.simulation->report));
        Json graphs = Json::array();
        for (const GraphReport& graph : result.graphs)
            graphs.add(toJson(graph));
        if (!result.graphs.empty())
            json.set("graphs", graphs);
        Json captures = Json::array();
        for (const CaptureReport& capture : result.captures)
            captures.add(toJson(capture));
        if (!result.captures.empty())
            json.set("captures", captures);
        fmt::print("{}\n", json.dump(false));
    }
    return result.fault;
}

} // namespace gpulab
