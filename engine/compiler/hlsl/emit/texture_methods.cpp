#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

bool isImage(const Texture& texture) {
    return texture.variable->type->writable;
}

std::string sizeOf(const Texture& texture, const std::string& level = "0") {
    return isImage(texture) ? callText("imageSize", {texture.name})
                            : callText("textureSize", {texture.name, level});
}

} // namespace

Lvalue FunctionWriter::texel(const Expression& expression, Hold hold) {
    const Variable& variable = resource(expression.operands[0]);
    const Expression* at = &expression.operands[1];
    const Type& type = types_.vector(Base::Int, unit_.resources.texture(variable).dimensions);
    // HLSL's index is unsigned and GLSL's signed, so a signed one need not go there and back.
    if (at->kind == Expression::Kind::Convert && sameType(*at->operands[0].type, type))
        at = &at->operands[0];
    const std::string text = convert(*at->type, type, value(*at));
    if (unit_.effects.in(*at))
        hold = Hold::Frozen;
    else if (!variable.type->writable)
        hold = std::max(hold, Hold::Repeated); // For the check of its bounds.
    return {.kind = Lvalue::Kind::Texel,
            .type = expression.type,
            .text = pin(type, text, hold),
            .resource = &variable,
            .shared = true};
}

std::string FunctionWriter::loadTexel(const Texture& texture, const std::string& at,
                                      const std::string& level) {
    const auto held = [&](const std::string& texel) {
        return library_.narrowed(*texture.variable->type->element,
                                 texel + firstComponents(texture.texel->columns));
    };
    // OpenGL itself makes images safe out of bounds, but not texelFetch.
    if (isImage(texture))
        return held(callText("imageLoad", {texture.name, at}));
    std::string fetch = held(callText("texelFetch", {texture.name, at, level}));
    if (!unit_.library.guards())
        return fetch;
    std::string inside = texture.dimensions == 1
                             ? fmt::format("uint({}) < uint({})", at, sizeOf(texture, level))
                             : fmt::format("all(lessThan(uvec{0}({1}), uvec{0}({2})))", texture.dimensions,
                                           at, sizeOf(texture, level));
    if (level != "0")
        inside = fmt::format("uint({}) < uint(textureQueryLevels({})) && {}", level, texture.name, inside);
    return fmt::format("{} ? {} : {}", inside, fetch, types_.constant(*texture.texel));
}

void FunctionWriter::storeTexel(const Texture& texture, const std::string& at, const std::string& text) {
    const Type& type = *texture.texel;
    std::string texel = unit_.library.storable(type, texture.format, text);
    // DXC fills the components that the type lacks with its first.
    if (type.columns == 1)
        texel = callText(types_.name(types_.vector(type.base, 4)), {texel});
    else if (type.columns < 4)
        texel = tight(texel) + (type.columns == 2 ? ".xyxx" : ".xyzx");
    step(callText("imageStore", {texture.name, at, texel}));
}

void FunctionWriter::textureDimensions(const Texture& texture, const Operands& operands) {
    const Type& type = types_.vector(Base::Int, texture.dimensions);
    const auto dimensions = static_cast<std::size_t>(texture.dimensions);
    const bool hasLevel = operands.size() > dimensions + 1;
    const std::string levels = callText("textureQueryLevels", {texture.name});
    const std::string level = hasLevel ? index(operands[1], Hold::Repeated) : "";
    // The size of a level that is not there is 0.
    const std::string size = temporary(type, hasLevel ? fmt::format("{} < uint({}) ? {} : {}", level, levels,
                                                                    sizeOf(texture, callText("int", {level})),
                                                                    types_.constant(type))
                                                      : sizeOf(texture));
    for (std::size_t i = 0; i < dimensions; ++i)
        storeTo(operands[i + 1 + hasLevel], types_.vector(Base::Int),
                dimensions == 1 ? size : size + types_.selector(type, i));
    if (hasLevel)
        storeTo(operands.back(), types_.vector(Base::Int), levels);
}

std::string FunctionWriter::textureMethod(const Expression& expression) {
    const Operands& operands = expression.operands;
    if (expression.name != "GetDimensions" && expression.name != "Load")
        return library_.narrowed(*expression.type, sampleMethod(expression));
    const Texture& texture = unit_.resources.texture(resource(operands[0]));
    if (expression.name == "GetDimensions") {
        textureDimensions(texture, operands);
        return "";
    }
    const Names texts = values(operands, 1);
    if (isImage(texture))
        return loadTexel(texture, texts[0]);
    const std::string whole = tight(pin(*operands[1].type, texts[0]));
    const Type& place = types_.vector(Base::Int, texture.dimensions);
    std::string at = whole + firstComponents(texture.dimensions);
    if (texts.size() > 1)
        at += " + " + (isArray(texture.variable->type->textureKind)
                           ? callText(types_.name(place), {texts[1], "0"})
                           : tight(texts[1]));
    return loadTexel(texture, pin(place, at), whole + swizzleText({texture.dimensions}));
}

std::string FunctionWriter::sampleMethod(const Expression& expression) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    const bool compares = name.find("Cmp") != std::string::npos;
    const Variable& variable = resource(operands[0]);
    const Texture& texture = unit_.resources.texture(variable, &resource(operands[1]), compares);
    const TextureKind kind = variable.type->textureKind;
    Names arguments = values(operands, 2);
    const std::size_t needed = 1 + compares + name.ends_with("Level") + (name == "SampleGrad" ? 2 : 0);
    const char* offset = arguments.size() > needed ? "Offset" : "";
    arguments.insert(arguments.begin(), texture.name);
    if (name.starts_with("Gather")) {
        if (!compares)
            arguments.emplace_back(name.ends_with("Green")   ? "1"
                                   : name.ends_with("Blue")  ? "2"
                                   : name.ends_with("Alpha") ? "3"
                                                             : "0");
        return callText(fmt::format("textureGather{}", offset), arguments);
    }
    if (*offset && operands.back().kind != Expression::Kind::Constant)
        failKernel(operands.back().where, fmt::format("the offset of {} must be a constant", name));
    if (!compares)
        return callText(fmt::format("texture{}{}", name == "SampleGrad" ? "Grad" : "Lod", offset),
                        arguments) +
               firstComponents(texture.texel->columns);
    if (kind == TextureKind::CubeArray)
        return callText("texture", arguments);

    // The depth to compare joins the place. GLSL has a level for only some kinds, but gradients for all.
    arguments[1] = callText(kind == TextureKind::Array || kind == TextureKind::Cube ? "vec4" : "vec3",
                            {arguments[1] + (kind == TextureKind::Line ? ", 0.0" : ""), arguments[2]});
    arguments.erase(arguments.begin() + 2);
    if (name.ends_with("Zero"))
        arguments.insert(arguments.begin() + 2, 2,
                         types_.constant(types_.vector(Base::Float, axesOf(kind) + isCube(kind))));
    return callText(fmt::format("texture{}{}", name.ends_with("Zero") ? "Grad" : "Lod", offset), arguments);
}

} // namespace gpulab::hlsl::emit
