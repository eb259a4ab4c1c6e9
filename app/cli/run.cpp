#include "cli/commands.h"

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

} // namespace

Fault runCommand(const Options& options) {
    JobResult result;
    try {
        result = Worker(options.device, options.timeout).run(jobOf(Job::Kind::Run, options));
    } catch (const Error& error) {
        result = {error.fault(), error.diagnostics()};
    }
    printDiagnostics(result.diagnostics);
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
            json.set("timings", toJson(result.benchmark.timings));
        }
        fmt::print("{}\n", json.dump(false));
    }
    return result.fault;
}

} // namespace gpulab
