#include "base/files.h"
#include "base/scalar.h"
#include "base/spelling.h"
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
    } else if (fill && fill->text == "keyboard") {
        if (spec.type.text != "r8" || json.items.size() > (json.find("size") ? 3 : 2))
            fill->fail(
                R"(the keyboard is { "texture": "r8", "fill": "keyboard" }, with no other key but "size")");
        spec.fill = ResourceSpec::Fill::Keyboard;
        if (!json.find("size"))
            spec.size = {256, 3};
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

void parseExtent(const Json& json, ResourceSpec& spec) {
    using enum TextureKind;
    if (const Json* kind = json.find("kind"))
        spec.kind = std::array{Line, Flat, Volume, Cube}[kind->choice({"1d", "2d", "3d", "cube"})];
    const std::size_t sides = spec.kind == Cube ? 1 : axesOf(spec.kind);
    const Json* size = json.find("size");
    if (size && size->text == "render" && spec.kind == Flat)
        spec.size = {Expression::parse("render.width", size->where),
                     Expression::parse("render.height", size->where)};
    else if (size && spec.kind == Flat && size->items.size() == 3)
        size->fail(R"(a size of three numbers goes with "kind": "3d"; an array has "layers")");
    else
        spec.size = expressionsAt(json, "size", sides, sides);
    if (!size && spec.kind != Flat && !json.find("file"))
        json.require("size");
    spec.layers = expressionAt(json, "layers");
    if (spec.layers && spec.kind == Volume)
        json.require("layers").fail("a 3D texture has no layers; its depth is the third number of its size");
    if (const Json* levels = json.find("levels"))
        spec.levels = levels->text == "all" ? allLevels : wholeNumber(*levels, 1, allLevels);
}

ResourceSpec::Filter filterAt(const Json& json) {
    const Json* filter = json.find("filter");
    return static_cast<ResourceSpec::Filter>(filter ? 1 + filter->choice({"nearest", "linear"}) : 0);
}

std::optional<Wrap> wrapAt(const Json& json) {
    const Json* wrap = json.find("wrap");
    return wrap ? std::optional(static_cast<Wrap>(wrap->choice({"clamp", "repeat", "mirror", "border"})))
                : std::nullopt;
}

} // namespace

SamplerSpec sampler(const Json& json) {
    json.allowKeys({"filter", "wrap", "mipmaps", "flip", "compare"});
    SamplerSpec spec{json.name, filterAt(json), wrapAt(json), json.boolAt("mipmaps", true),
                     json.boolAt("flip", true)};
    if (const Json* compare = json.find("compare"))
        spec.passes =
            static_cast<int>(compare->choice({"never", "<", "==", "<=", ">", "!=", ">=", "always"}));
    return spec;
}

ResourceSpec resource(const Json& json, const Lesson& lesson) {
    checkName(json);
    ResourceSpec spec{.name = json.name, .where = json.where, .isTexture = json.find("texture") != nullptr};
    Names keys{"file", "fill", "data", "seed", "range", "persist"};
    if (spec.isTexture || !json.find("buffer"))
        keys.insert(keys.end(), {"texture", "size", "kind", "layers", "levels", "filter", "wrap"});
    if (!spec.isTexture)
        keys.insert(keys.end(), {"buffer", "count", "width"});
    json.allowKeys(keys);

    spec.type = wordAt(json, spec.isTexture ? "texture" : "buffer");
    if (spec.type.empty())
        json.fail(fmt::format("{} needs a \"buffer\" type or a \"texture\" format", spec.name));
    spec.count = expressionAt(json, "count");
    spec.width = expressionAt(json, "width");
    parseExtent(json, spec);
    if (const Json* files = json.find("file"); files && spec.isTexture && !files->items.empty()) {
        for (const Json& file : files->list()) {
            Word path = word(file);
            path.text = joinWritten(lesson.folder, path.text);
            spec.moreFiles.push_back(path);
        }
        spec.file = spec.moreFiles.front();
        spec.moreFiles.erase(spec.moreFiles.begin());
    } else {
        spec.file = pathAt(json, "file", lesson);
    }
    spec.persist = json.boolAt("persist");
    spec.filter = filterAt(json);
    spec.wrap = wrapAt(json).value_or(Wrap::Clamp);
    parseContents(json, spec);
    return spec;
}

} // namespace gpulab::parse
