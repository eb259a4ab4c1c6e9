#include "cli/reflection_report.h"

namespace gpulab {
namespace {

Json toJson(const std::vector<VariableInfo>& variables) {
    Json list = Json::array();
    for (const VariableInfo& variable : variables)
        list.add(Json::object().set("name", variable.name).set("type", variable.typeName));
    return list;
}

Json toJson(const std::vector<InterfaceVariable>& varyings) {
    Json list = Json::array();
    for (const InterfaceVariable& varying : varyings) {
        Json json = Json::object().set("name", varying.name).set("type", varying.typeName);
        json.set("built_in", varying.builtIn).set("used", varying.used).set("flat", varying.flat);
        if (varying.location >= 0)
            json.set("location", varying.location);
        if (!varying.instance.empty())
            json.set("instance", varying.instance);
        list.add(varying.members.empty() ? json : json.set("members", toJson(varying.members)));
    }
    return list;
}

} // namespace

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

void addInterface(Json& json, const StageInterface& interface) {
    json.set("version", fmt::format("{}{}", interface.version, interface.es ? " es" : ""));
    json.set("inputs", toJson(interface.inputs)).set("outputs", toJson(interface.outputs));
    if (const GeometryLayout& layout = interface.geometry; interface.stage == Stage::Geometry)
        json.set("geometry", Json::object()
                                 .set("input", layout.input)
                                 .set("input_vertices", layout.inputVertices)
                                 .set("output", layout.output)
                                 .set("max_vertices", layout.maxVertices)
                                 .set("invocations", layout.invocations));
}

void printEntries(const Json& list, int depth) {
    for (const Json& entry : list.items) {
        Names details;
        for (const Json& member : entry.items)
            if (member.is(Json::Kind::Number))
                details.push_back(fmt::format("{} {}", member.name, member.number));
            else if (!member.text.empty() && !isOneOf(member.name, {"name", "type"}))
                details.push_back(member.name == "instance" ? "as " + member.text
                                  : member.name == "to"     ? "to " + member.text
                                                            : member.text);
        for (const auto& [key, value, word] :
             {std::tuple{"built_in", true, "built-in"}, {"flat", true, "flat"}, {"used", false, "unused"}})
            if (entry.boolAt(key, !value) == value)
                details.emplace_back(word);
        fmt::print("{:{}}{} {}{}\n", "", 2 * depth, entry.stringAt("type"), entry.stringAt("name"),
                   details.empty() ? "" : "  (" + join(details, ", ") + ")");
        if (const Json* members = entry.find("members"))
            printEntries(*members, depth + 1);
    }
}

void printReflection(const Json& json) {
    if (const Json* size = json.find("group_size"))
        fmt::print("group size: {} x {} x {}\n", size->items[0].number, size->items[1].number,
                   size->items[2].number);
    if (const Json* layout = json.find("geometry"))
        fmt::print("primitives: {} in, {} out\nmax_vertices: {}\ninvocations: {}\n",
                   layout->stringAt("input"), layout->stringAt("output"), layout->numberAt("max_vertices"),
                   layout->numberAt("invocations"));
    for (const char* section : {"blocks", "textures", "uniforms", "inputs", "outputs"})
        if (!json.require(section).items.empty()) {
            fmt::print("{}:\n", section);
            printEntries(json.require(section), 1);
        }
}

} // namespace gpulab
