#include "compiler/hlsl/library/spelling.h"

namespace gpulab::hlsl::library {
namespace {

std::string returning(Shape result, const Names& components) {
    return "return " + construct(result, components) + ";";
}

bool isNative(Shape shape) {
    return !shape.isMatrix() || shape.isNativeMatrix();
}

/// A vector is a row on the left and a column on the right.
std::string spellProduct(GlslLibrary& library, std::string_view name, Shape result,
                         const Operands& operands) {
    const Shape left = operands[0].shape;
    const Shape right = operands[1].shape;
    const bool scales = left.isScalar() || right.isScalar();
    if (scales && isNative(result))
        return fmt::format("({} * {})", operands[0].text, operands[1].text);
    if (!scales && isFloating(left.base) && !left.isMatrix() && !right.isMatrix())
        return spellCall("dot", operands);
    // Each GLSL matrix is the transpose of the HLSL one, so the factors change places.
    if (!scales && isFloating(left.base) && isNative(left) && isNative(right))
        return fmt::format("({} * {})", operands[1].text, operands[0].text);

    const auto term = [&](int i, int j) {
        return componentOf("a", left, i) + " * " + componentOf("b", right, j);
    };
    const int columns = right.isMatrix() ? right.columns : 1;
    Names components;
    for (int i = 0; i < result.components(); ++i) {
        Names terms;
        for (int k = 0; k < (scales ? 1 : left.columns); ++k)
            terms.push_back(scales ? term(i, i)
                                   : term(i / columns * left.columns + k, k * columns + i % columns));
        components.push_back(join(terms, " + "));
    }
    return callHelper(library, name, result, operands, returning(result, components));
}

std::string spellTranspose(GlslLibrary& library, Shape result, const Operand& matrix) {
    if (result.isNativeMatrix())
        return spellCall("transpose", {matrix});
    Names components;
    for (int row = 0; row < result.rows; ++row)
        for (int column = 0; column < result.columns; ++column)
            components.push_back(componentOf("a", matrix.shape, column * result.rows + row));
    return callHelper(library, "transpose", result, {matrix}, returning(result, components));
}

std::string spellQuantifier(GlslLibrary& library, const std::string& name, const Operand& truths) {
    const Shape shape = truths.shape;
    if (!shape.isMatrix())
        return shape.isScalar() ? truths.text : spellCall(name, {truths});
    Names rows;
    for (int row = 0; row < shape.rows; ++row)
        rows.push_back(spellQuantifier(library, name, {shape.row(), fmt::format("a[{}]", row)}));
    return callHelper(library, name, shape.scalar(), {truths},
                      "return " + join(rows, name == "all" ? " && " : " || ") + ";");
}

} // namespace

std::optional<std::string> spellAlgebra(GlslLibrary& library, std::string_view name, Shape result,
                                        const Operands& operands) {
    if (name == "mul" || name == "dot")
        return spellProduct(library, name, result, operands);
    if (name == "transpose")
        return spellTranspose(library, result, operands[0]);
    if (name == "determinant")
        return operands[0].shape.isNativeMatrix() ? spellCall("determinant", operands)
                                                  : spellConversion(library, operands[0], result);
    if (name == "all" || name == "any")
        return spellQuantifier(library, std::string(name), operands[0]);
    return std::nullopt;
}

} // namespace gpulab::hlsl::library
