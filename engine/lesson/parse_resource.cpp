#include "lesson/parse.h"

namespace gpulab::parse {
namespace {

void parseContents(const Json& json, ResourceSpec& spec) {
    const Json* fill = json.find("fill");
    const Json* data = json.find("data");
    if ((fill != nullptr) + (data != nullptr) + !spec.file.empty() > 1)
        json.fail(fmt::format("{} takes only one of \"fill\", \"data\" and \"file\"", spec.name));
    if (data) {
        spec.fill = ResourceSpec::Fill::Listed;
        flatten(*data, spec.values);
        if (data->list().empty() || spec.values.empty())
            data->failExpected("at least one number");
    } else if (fill && isOneOf(fill->text, {"iota", "random"})) {
        spec.fill = fill->text == "iota" ? ResourceSpec::Fill::Iota : ResourceSpec::Fill::Random;
    } else {
        spec.values = expressionsAt(json, "fill", 1, 4);
    }
    spec.range = expressionsAt(json, "range", 2, 2);
    spec.seed = expressionAt(json, "seed");
    if ((spec.seed || !spec.range.empty()) && spec.fill != ResourceSpec::Fill::Random)
        json.fail("\"seed\" and \"range\" go with \"fill\": \"random\"");
}

} // namespace

ResourceSpec resource(const Json& json, const Lesson& lesson) {
    checkName(json);
    ResourceSpec spec{.name = json.name, .where = json.where, .isTexture = json.find("texture") != nullptr};
    Names keys{"file", "fill", "data", "seed", "range", "persist"};
    if (spec.isTexture || !json.find("buffer"))
        keys.insert(keys.end(), {"texture", "size", "layers", "filter", "wrap"});
    if (!spec.isTexture)
        keys.insert(keys.end(), {"buffer", "count", "width"});
    json.allowKeys(keys);

    spec.type = wordAt(json, spec.isTexture ? "texture" : "buffer");
    if (spec.type.empty())
        json.fail(fmt::format("{} needs a \"buffer\" type or a \"texture\" format", spec.name));
    spec.count = expressionAt(json, "count");
    spec.width = expressionAt(json, "width");
    spec.layers = expressionAt(json, "layers");
    if (const Json* size = json.find("size"); size && size->text == "render")
        spec.size = {Expression::parse("render.width", size->where),
                     Expression::parse("render.height", size->where)};
    else
        spec.size = expressionsAt(json, "size", 2, 2);
    spec.file = pathAt(json, "file", lesson);
    spec.persist = json.boolAt("persist");
    if (const Json* filter = json.find("filter"))
        spec.filter = static_cast<ResourceSpec::Filter>(1 + filter->choice({"nearest", "linear"}));
    if (const Json* wrap = json.find("wrap"))
        spec.wrap = static_cast<Wrap>(wrap->choice({"clamp", "repeat", "mirror", "border"}));
    parseContents(json, spec);
    return spec;
}

} // namespace gpulab::parse
