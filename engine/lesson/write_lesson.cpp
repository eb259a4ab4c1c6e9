#include "lesson/write_lesson.h"

#include "base/files.h"
#include "lesson/pass_language.h"

namespace gpulab {
namespace {

constexpr std::size_t lineWidth = 110;

Json toJson(const Expression& expression) {
    const std::optional<double> number = parseNumber(expression.text());
    return number ? Json(*number) : Json(expression.text());
}

Json toJson(double number) {
    return number;
}

template <class List>
Json oneOrList(const List& values) {
    Json list = Json::array();
    for (const auto& value : values)
        list.add(toJson(value));
    return values.size() == 1 ? list.items[0] : list;
}

Json toJson(const std::vector<NamedValues>& entries) {
    Json table = Json::object();
    for (const NamedValues& entry : entries)
        table.set(entry.name, oneOrList(entry.values));
    return table;
}

/// The format has no param for a matrix, an array, a struct's member or a vector of switches.
bool canBeDeclared(const Param& param) {
    return isIdentifier(param.name) &&
           !isOneOf(param.name, {"time", "frame", "iteration", "render", "mouse"}) &&
           param.value.size() <= (param.type == Param::Type::Switch ? 1U : 4U);
}

Json toJson(const Param& param) {
    if (param.type == Param::Type::Switch)
        return Json::object().set("type", "bool").set("value", param.value[0] != 0);
    const std::string scalar = param.type == Param::Type::Int    ? "int"
                               : param.type == Param::Type::Uint ? "uint"
                                                                 : "float";
    const std::string vector =
        fmt::format("{}vec{}", scalar == "float" ? "" : scalar.substr(0, 1), param.value.size());
    Json json = Json::object();
    json.set("type", param.type == Param::Type::Colour ? "color" : param.value.size() == 1 ? scalar : vector);
    json.set("value", oneOrList(param.value));
    if (param.min)
        json.set("min", *param.min);
    if (param.max)
        json.set("max", *param.max);
    return json;
}

Json toJson(const ResourceSpec& resource) {
    Json json = Json::object().set(resource.isTexture ? "texture" : "buffer", resource.type.text);
    const bool loaded = !resource.file.empty();
    if (loaded)
        json.set("file", resource.file.text);
    if (resource.count && !loaded)
        json.set("count", toJson(*resource.count));
    if (!resource.size.empty() && (!loaded || extensionOf(resource.file.text) == ".bin"))
        json.set("size", oneOrList(resource.size));
    if (resource.kind != TextureKind::Flat)
        json.set("kind", toLower(suffixOf(resource.kind)));
    if (resource.levels > 1)
        json.set("levels", "all");
    if (resource.layers)
        json.set("layers", toJson(*resource.layers));
    if (resource.wrap == Wrap::Repeat)
        json.set("wrap", "repeat");
    if (!loaded && resource.fill == ResourceSpec::Fill::Iota)
        json.set("fill", "iota");
    else if (!loaded && resource.fill == ResourceSpec::Fill::Random)
        json.set("fill", "random");
    else if (!loaded && !resource.values.empty())
        json.set("fill", oneOrList(resource.values));
    if (resource.persist)
        json.set("persist", true);
    return json;
}

/// The font and the persistent scratch buffer, which any HLSL gets unasked and in the size that fits the
/// device.
bool comesByItself(const ResourceSpec& resource) {
    return resource.file.empty() &&
           (resource.name == "PersistentScratchBuffer" || resource.fill == ResourceSpec::Fill::Listed);
}

Json toJson(const PassSpec& pass) {
    Json json = Json::object().set("name", pass.name);
    if (const auto* compute = std::get_if<ComputeSpec>(&pass.kind)) {
        json.set("compute", compute->file.text).set("threads", oneOrList(compute->threads));
        if (!compute->entry.empty())
            json.set("entry", compute->entry.text);
        if (!compute->groupSize.empty())
            json.set("group", oneOrList(compute->groupSize));
        if (!compute->local.empty())
            json.set("local", toJson(compute->local));
    } else if (const auto* draw = std::get_if<DrawSpec>(&pass.kind)) {
        json.set("fragment", draw->fragment.text).set("target", draw->targets[0].text);
    } else if (const auto* mipmaps = std::get_if<MipmapsSpec>(&pass.kind)) {
        json.set("mipmaps", mipmaps->texture.text).set("once", true);
    } else if (const auto* copy = std::get_if<CopySpec>(&pass.kind)) {
        json.set("copy", copy->from.text).set("to", copy->to.text);
    } else {
        const auto& graph = std::get<GraphSpec>(pass.kind);
        json.set("graph", graph.file.text);
        if (!graph.entry.empty())
            json.set("entry", graph.entry.text);
    }
    if (pass.when)
        json.set("when", toJson(*pass.when));
    for (const auto& [key, words] : {std::pair{"defines", &pass.defines}, {"bind", &pass.bind}}) {
        Json table = Json::object();
        for (const NamedWord& word : *words)
            table.set(word.name, word.value.text);
        if (!words->empty())
            json.set(key, table);
    }
    if (!pass.set.empty())
        json.set("set", toJson(pass.set));
    return json;
}

/// On one line if that takes no more than `room`.
std::string textOf(const Json& value, const std::string& indent, std::size_t room) {
    if (value.is(Json::Kind::Number))
        return fmt::format("{}", value.number);
    const bool isObject = value.is(Json::Kind::Object);
    if (value.items.empty())
        return value.dump(false);
    const std::string inner = indent + "  ";
    Names items;
    for (const Json& item : value.items) {
        const std::string key = isObject ? jsonString(item.name) + ": " : "";
        const bool isTable = indent.empty() && isOneOf(item.name, {"params", "resources", "passes"});
        const std::size_t used = std::min(lineWidth, inner.size() + key.size() + 1);
        items.push_back(key + textOf(item, inner, isTable ? 0 : lineWidth - used));
    }
    std::string line = isObject ? "{ " + join(items, ", ") + " }" : "[" + join(items, ", ") + "]";
    if (line.size() <= room || (!isObject && value.items[0].is(Json::Kind::Number)))
        return line;
    return fmt::format("{}\n{}{}\n{}{}", line.front(), inner, join(items, ",\n" + inner), indent,
                       line.back());
}

} // namespace

std::string lessonText(const Json& lesson) {
    return textOf(lesson, "", 0) + '\n';
}

std::string writeBareLesson(const Lesson& lesson) {
    std::vector<PassSpec> passes = lesson.passes;
    Json params = Json::object();
    for (const Param& param : lesson.params)
        if (canBeDeclared(param))
            params.set(param.name, toJson(param));
        else
            for (PassSpec& pass : passes)
                if (runsKernels(pass))
                    pass.set.push_back({param.name, {}, {param.value.begin(), param.value.end()}});
    Json resources = Json::object();
    for (const ResourceSpec& resource : lesson.resources)
        if (!comesByItself(resource))
            resources.set(resource.name, toJson(resource));
    Json views = Json::array();
    for (const ViewSpec& view : lesson.views)
        views.add(view.probe.resource);

    Json json = Json::object().set("format", lessonFormat);
    if (lesson.render != Lesson().render)
        json.set("render", Json::arrayOf(lesson.render));
    if (lesson.profile != Lesson().profile)
        json.set("profile", lesson.profile);
    if (!params.items.empty())
        json.set("params", params);
    Json list = Json::array();
    for (const PassSpec& pass : passes)
        list.add(toJson(pass));
    json.set("resources", resources).set("passes", list).set("views", views);
    return lessonText(json);
}

} // namespace gpulab
