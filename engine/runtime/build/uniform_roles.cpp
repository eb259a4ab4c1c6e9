#include "runtime/build/uniform_roles.h"

namespace gpulab {
namespace {

bool isCountName(const std::string& name) {
    for (const std::string thing : {"element", "elem", "item", "value", "particle", "body", "point", "vertex",
                                    "boid", "agent", "cell", "thread"}) {
        const std::string things = thing == "body" ? "bodies" : thing == "vertex" ? "vertices" : thing + "s";
        if (isOneOf(name, {"num" + things, "n" + things, "total" + things, thing + "count"}))
            return true;
    }
    return isOneOf(name, {"n", "count", "length", "len", "size", "arraysize", "arraylength", "datasize",
                          "buffersize", "inputsize"});
}

/// `name` is in lower case, without underscores.
Role roleOf(const std::string& name, const PipelineVariable& uniform) {
    const auto ofTarget = [&](const char* measure) {
        return std::ranges::any_of(
            std::array{"", "image", "img", "tex", "texture", "screen", "viewport", "output", "grid"},
            [&](const std::string& owner) { return name == owner + measure; });
    };
    if (uniform.scalar == Scalar::Bool || static_cast<int>(uniform.numbers()) != uniform.rows)
        return Role::None;
    if (uniform.rows > 1) {
        if (uniform.rows <= 4 && isOneOf(name, {"mouse", "mousepos", "mouseposition"}))
            return Role::Mouse;
        if (uniform.rows == 2 && isOneOf(name, {"texelsize", "pixelsize"}))
            return Role::TexelSize;
        const bool size = ofTarget("resolution") || ofTarget("size") || isOneOf(name, {"res", "dims"});
        return size && uniform.rows < 4 ? Role::Size : Role::None;
    }
    if (ofTarget("width") || ofTarget("height"))
        return ofTarget("width") ? Role::Width : Role::Height;
    if (isOneOf(name, {"time", "globaltime", "iglobaltime", "elapsedtime", "seconds"}))
        return Role::Time;
    if (isOneOf(name, {"frame", "framecount", "frameindex"}))
        return Role::Frame;
    return isInteger(uniform.scalar) && isCountName(name) ? Role::Count : Role::None;
}

} // namespace

Role roleOf(const PipelineVariable& uniform) {
    const std::string name = replaceAll(toLower(uniform.name), "_", "");
    const Role role = roleOf(name, uniform);
    return role == Role::None && name.starts_with('u') ? roleOf(name.substr(1), uniform) : role;
}

Param paramFor(const PipelineVariable& uniform, const Location& where) {
    Param param{.name = uniform.name, .value = uniform.initial, .where = where};
    const std::string lower = toLower(uniform.name);
    const bool colour = lower.find("colo") != std::string::npos || lower.find("tint") != std::string::npos;
    param.type = uniform.scalar == Scalar::Bool && uniform.numbers() == 1 ? Param::Type::Switch
                 : isInteger(uniform.scalar)
                     ? (isSigned(uniform.scalar) ? Param::Type::Int : Param::Type::Uint)
                 : colour && uniform.rows >= 3 && uniform.numbers() <= 4 ? Param::Type::Colour
                                                                         : Param::Type::Float;
    for (double& value : param.value)
        value = parseNumber(fmt::format("{}", static_cast<float>(value))).value_or(0);
    if (isInteger(uniform.scalar))
        param.value = uniform.initial;
    return param;
}

} // namespace gpulab
