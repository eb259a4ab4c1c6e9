#include "base/layout.h"
#include "lesson/parse.h"

namespace gpulab::parse {
namespace {

const Names typeNames{"float", "vec2",  "vec3",  "vec4", "int",    "ivec2",  "ivec3", "ivec4", "uint",
                      "uvec2", "uvec3", "uvec4", "bool", "switch", "choice", "color", "colour"};

std::string asText(const Json& value) {
    if (value.is(Json::Kind::Bool))
        return value.asBool() ? "true" : "false";
    if (value.is(Json::Kind::Object) || value.is(Json::Kind::Null))
        value.failExpected("a number, a list of numbers or text");
    Names pieces;
    for (const Json& item : value.oneOrMany())
        pieces.push_back(item.text);
    return join(pieces, ",");
}

} // namespace

Param param(const Json& json) {
    checkName(json);
    json.allowKeys({"type", "value", "min", "max", "options", "label", "help"});
    const std::string& type = typeNames[json.require("type").choice(typeNames)];
    const Json* value = json.find("value");

    Param param{.name = json.name, .value = {0}, .where = json.where};
    param.label = json.stringAt("label");
    param.help = json.stringAt("help");
    if (type == "choice") {
        param.type = Param::Type::Choice;
        for (const Json& option : json.require("options").list())
            param.options.push_back(asText(option));
        if (param.options.empty())
            json.require("options").failExpected("at least one option");
    } else if (type == "bool" || type == "switch") {
        param.type = Param::Type::Switch;
    } else if (type == "color" || type == "colour") {
        param.type = Param::Type::Colour;
        param.value.resize(value && (value->items.size() == 4 || value->text.size() == 9) ? 4 : 3);
    } else {
        const Field field = fieldsOf(*layoutOfType(type))[0];
        param.type = field.scalar == Scalar::I32   ? Param::Type::Int
                     : field.scalar == Scalar::U32 ? Param::Type::Uint
                                                   : Param::Type::Float;
        param.value.resize(field.components);
    }
    if (const Json* min = json.find("min"))
        param.min = min->asNumber();
    if (const Json* max = json.find("max"))
        param.max = max->asNumber();
    if (param.min && param.max && *param.min > *param.max)
        json.fail(fmt::format("the \"min\" of {} is above its \"max\"", param.name));

    if (value)
        assign(param, asText(*value), value->where);
    else
        param.value.assign(param.value.size(),
                           std::min(std::max(0.0, param.min.value_or(0)), param.max.value_or(1e300)));
    // A bound may have moved the default off the list.
    if (param.type == Param::Type::Choice &&
        (param.value[0] < 0 || param.value[0] >= static_cast<double>(param.options.size())))
        param.value = {0};
    return param;
}

} // namespace gpulab::parse
