#include "compiler/hlsl/library/spelling.h"

namespace gpulab::hlsl {
namespace library {
namespace {

/// Helpers that differ only in their result cannot share a name.
std::string helperName(Shape to) {
    const std::string base = glslName(to.scalar());
    if (to.isMatrix())
        return fmt::format("as_{}{}x{}", base, to.rows, to.columns);
    return fmt::format("as_{}{}", base, to.columns);
}

std::string changeBase(GlslLibrary& library, const Operand& from, Base base) {
    if (from.shape.base == base)
        return from.text;
    const Shape to = from.shape.with(base);
    const std::string name = "to_" + glslName(to.scalar());
    const Form* special = findForm(name, from.shape.base);
    return spell(library, special ? *special : Form{name, "", "$R(@0)"}, to, {from});
}

std::string changeSize(GlslLibrary& library, const Operand& from, Shape to) {
    const Shape shape = from.shape;
    if (shape == to)
        return from.text;
    if (!shape.isMatrix() && !to.isMatrix())
        return shape.isScalar() ? spellCall(glslName(to), {from})
                                : fmt::format("{}.{:.{}}", from.text, "xyzw", to.columns);
    const bool takesCorner =
        shape.isMatrix() && to.isMatrix() && to.rows <= shape.rows && to.columns <= shape.columns;
    if (takesCorner && to.isNativeMatrix())
        return spellCall(glslName(to), {from});
    Names components;
    for (int i = 0; i < to.components(); ++i) {
        const int source = takesCorner ? i / to.columns * shape.columns + i % to.columns : i;
        components.push_back(componentOf("a", shape, shape.components() == 1 ? 0 : source));
    }
    return callHelper(library, helperName(to), to, {from}, "return " + construct(to, components) + ";");
}

} // namespace

std::string spellConversion(GlslLibrary& library, const Operand& from, Shape to) {
    // The base changes on whichever side has fewer numbers.
    if (from.shape.components() <= to.components())
        return changeSize(library, {from.shape.with(to.base), changeBase(library, from, to.base)}, to);
    const Shape cut = to.with(from.shape.base);
    return changeBase(library, {cut, changeSize(library, from, cut)}, to.base);
}

} // namespace library

std::string GlslLibrary::convert(const Type& from, const Type& to, const std::string& operand) {
    const std::string glsl =
        library::spellConversion(*this, {library::Shape::of(from), operand}, library::Shape::of(to));
    return from.base == to.base ? glsl : narrowed(to, glsl);
}

std::string GlslLibrary::narrowed(const Type& type, const std::string& text) {
    const library::Shape shape = library::Shape::of(type);
    return !type.isNumeric() || shape.base == type.base
               ? text
               : library::spell(*this, *library::findForm("narrow", shape.base), shape, {{shape, text}});
}

} // namespace gpulab::hlsl
