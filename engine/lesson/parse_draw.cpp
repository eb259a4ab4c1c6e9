#include "lesson/parse.h"

namespace gpulab::parse {
namespace {

void parseCapture(const Json& json, const Lesson& lesson, DrawSpec& spec) {
    if (!json.is(Json::Kind::Object)) {
        spec.capture = resourceName(json, lesson);
        return;
    }
    json.allowKeys({"vertices", "counts"});
    spec.capture = resourceName(json.require("vertices"), lesson);
    if (const Json* counts = json.find("counts"))
        spec.counts = resourceName(*counts, lesson);
}

/// Passes that draw to the same target share one depth texture.
Word depthFor(const std::string& target, const Location& where, Lesson& lesson) {
    const std::string name = target + "_depth";
    std::optional<Expression> layers;
    const ResourceSpec* drawnTo = findNamed(lesson.resources, target);
    if (drawnTo && drawnTo->wholeKind() != TextureKind::Flat)
        layers = Expression::parse(target + ".layers", where);
    if (!findNamed(lesson.resources, name))
        lesson.resources.push_back({.name = name,
                                    .where = where,
                                    .isTexture = true,
                                    .type = {"depth", where},
                                    .size = {Expression::parse(target + ".width", where),
                                             Expression::parse(target + ".height", where)},
                                    .layers = layers});
    return {name, where};
}

} // namespace

DrawSpec drawPass(const Json& json, Lesson& lesson) {
    DrawSpec spec{.vertex = pathAt(json, "vertex", lesson), .fragment = pathAt(json, "fragment", lesson)};
    spec.geometry = pathAt(json, "geometry", lesson);
    spec.zeroOutputs = json.boolAt("zero_outputs");
    spec.modeWhere = json.where;
    if (const Json* capture = json.find("capture"))
        parseCapture(*capture, lesson, spec);
    const bool rasterises =
        spec.capture.empty() ||
        std::ranges::any_of(Names{"fragment", "target", "viewport", "depth", "blend"},
                            [&](const std::string& key) { return json.find(key) != nullptr; });
    if (rasterises) {
        json.require("fragment");
        spec.targets = resourceNames(json.require("target"), lesson);
    }
    spec.viewport = expressionsAt(json, "viewport", 2, 4);
    if (spec.viewport.size() == 3)
        json.require("viewport").failExpected("[width, height] or [x, y, width, height]");
    if (const Json* draw = json.find("draw")) {
        draw->allowKeys({"mode", "count", "instances"});
        if (const Json* mode = draw->find("mode")) {
            spec.mode = static_cast<PrimitiveTopology>(mode->choice(drawModeNames()));
            spec.modeWhere = mode->where;
        }
        spec.count = expressionAt(*draw, "count");
        spec.instances = expressionAt(*draw, "instances").value_or(1);
    }
    if (const Json* indices = json.find("indices"))
        spec.indices = resourceName(*indices, lesson);
    if (const Json* blend = json.find("blend"))
        spec.blend = static_cast<Blend>(blend->is(Json::Kind::Bool)
                                            ? blend->asBool()
                                            : blend->choice({"none", "alpha", "add", "min", "max"}));
    if (const Json* depth = json.find("depth"); depth && !depth->is(Json::Kind::Bool))
        spec.depth = resourceName(*depth, lesson);
    else if (depth && depth->asBool())
        spec.depth = depthFor(spec.targets[0].text, depth->where, lesson);
    return spec;
}

} // namespace gpulab::parse
