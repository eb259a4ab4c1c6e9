#include "compiler/hlsl/emit/function_writer.h"

namespace gpulab::hlsl::emit {
namespace {

bool isImage(const Texture& texture) {
    return texture.variable->type->writable;
}

std::string sizeOf(const Texture& texture) {
    return isImage(texture) ? callText("imageSize", {texture.name})
                            : callText("textureSize", {texture.name, "0"});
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

std::string FunctionWriter::loadTexel(const Texture& texture, const std::string& at) {
    const std::string components = firstComponents(texture.texel->columns);
    // OpenGL itself makes images safe out of bounds, but not texelFetch.
    if (isImage(texture))
        return callText("imageLoad", {texture.name, at}) + components;
    if (!unit_.library.guards()) // Still a choice, since `Load` adds a condition of its own.
        return fmt::format("true ? texelFetch({}, {}, 0){} : {}", texture.name, at, components,
                           types_.constant(*texture.texel));
    return fmt::format("all(lessThan(uvec{0}({1}), uvec{0}({2}))) ? texelFetch({3}, {1}, 0){4} : {5}",
                       texture.dimensions, at, sizeOf(texture), texture.name, components,
                       types_.constant(*texture.texel));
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
    // gpulab's textures have one level, and the size of any other is 0.
    const bool hasLevel = operands.size() > dimensions + 1;
    const std::string size = temporary(type, hasLevel ? fmt::format("{} * int({} == 0u)", sizeOf(texture),
                                                                    tight(index(operands[1], Hold::Once)))
                                                      : sizeOf(texture));
    for (std::size_t i = 0; i < dimensions; ++i)
        storeTo(operands[i + 1 + hasLevel], types_.vector(Base::Int), size + types_.selector(type, i));
    if (hasLevel)
        storeTo(operands.back(), types_.vector(Base::Uint), "1u");
}

std::string FunctionWriter::textureMethod(const Expression& expression) {
    const Operands& operands = expression.operands;
    const std::string& name = expression.name;
    const Texture& texture = unit_.resources.texture(resource(operands[0]));
    if (name == "GetDimensions") {
        textureDimensions(texture, operands);
        return "";
    }
    const Names texts = values(operands, 1);
    if (name == "Load") {
        if (isImage(texture))
            return loadTexel(texture, texts[0]);
        const std::string whole = pin(*operands[1].type, texts[0]);
        std::string at = whole + firstComponents(texture.dimensions);
        if (texts.size() > 1)
            at += " + " + (texture.dimensions == 2 ? tight(texts[1]) : callText("ivec3", {texts[1], "0"}));
        at = pin(types_.vector(Base::Int, texture.dimensions), at);
        return fmt::format("{}{} == 0 && {}", whole, swizzleText({texture.dimensions}),
                           loadTexel(texture, at));
    }

    const bool gathers = name.starts_with("Gather");
    Names arguments{texture.name};
    arguments.insert(arguments.end(), texts.begin() + 1, texts.end());
    const bool hasOffset = texts.size() > (gathers ? 2 : 3);
    if (hasOffset && !gathers && operands.back().kind != Expression::Kind::Constant)
        failKernel(operands.back().where, "the offset of SampleLevel must be a constant");
    if (!gathers)
        return callText(hasOffset ? "textureLodOffset" : "textureLod", arguments) +
               firstComponents(texture.texel->columns);
    arguments.emplace_back(name.ends_with("Green")   ? "1"
                           : name.ends_with("Blue")  ? "2"
                           : name.ends_with("Alpha") ? "3"
                                                     : "0");
    return callText(hasOffset ? "textureGatherOffset" : "textureGather", arguments);
}

} // namespace gpulab::hlsl::emit
