#include "cli/run_report.h"

#include "cli/output.h"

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
                      .set("launch", hlsl::nameOf(node.launch))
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

template <typename Item>
Json listOf(const std::vector<Item>& items) {
    Json list = Json::array();
    for (const Item& item : items)
        list.add(toJson(item));
    return list;
}

} // namespace

Json runReport(const JobResult& result, int frames) {
    Json json =
        Json::object().set("ok", result.fault == Fault::None).set("diagnostics", toJson(result.diagnostics));
    if (result.fault == Fault::None || result.fault == Fault::Unchecked) {
        json.set("device", result.benchmark.device)
            .set("frames", frames)
            .set("resources", listOf(result.resources));
        if (!result.simulation)
            json.set("timings", toJson(result.benchmark.timings));
    }
    if (result.simulation)
        json.set("sanitizer", sim::toJson(result.simulation->report));
    if (!result.graphs.empty())
        json.set("graphs", listOf(result.graphs));
    if (!result.captures.empty())
        json.set("captures", listOf(result.captures));
    return json;
}

} // namespace gpulab
