#include "compiler/hlsl/library/spelling.h"

namespace gpulab::hlsl {
namespace {

using namespace library;

struct Operator {
    std::string_view name;
    std::string_view form;
    std::string_view boolForm = {}; ///< Without one, bools work as ints.
    bool compares = false;
};

const std::vector<Operator> unaryOperators{{"-", "negate"}, {"~", "complement"}, {"!", "not", "not"}};

const std::vector<Operator> binaryOperators{
    {"+", "add"},
    {"-", "subtract"},
    {"*", "multiply"},
    {"/", "divide"},
    {"%", "remainder"},
    {"<<", "shift_left"},
    {">>", "shift_right"},
    {"&", "bit_and", "and"},
    {"|", "bit_or", "or"},
    {"^", "bit_xor", "not_equal"},
    {"&&", "and", "and"},
    {"||", "or", "or"},
    {"==", "equal", "equal", true},
    {"!=", "not_equal", "not_equal", true},
    {"<", "less", {}, true},
    {"<=", "less_equal", {}, true},
    {">", "greater", {}, true},
    {">=", "greater_equal", {}, true},
};

/// Whether the text is a whole-number literal, or a vector of them, with every number in the range.
bool isLiteralWithin(std::string_view text, Shape shape, double lowest, double highest) {
    const std::string constructor = glslName(shape) + "(";
    if (text.starts_with(constructor) && text.ends_with(')'))
        text = text.substr(constructor.size(), text.size() - constructor.size() - 1);
    return std::ranges::all_of(split(text, ','), [&](const std::string& piece) {
        const std::string_view literal = trim(piece);
        if (literal.empty() || !isDigit(literal.front()) || !std::ranges::all_of(literal, isIdentifierChar))
            return false;
        const auto number = parseNumber(literal.substr(0, literal.find_first_of("ul")));
        return number && *number >= lowest && *number <= highest;
    });
}

/// A literal on the right often makes the guard against zero, or the mask, needless.
std::string formFor(const Operator& op, const Operand& right, bool guards) {
    const Base base = right.shape.base;
    std::string form(op.form);
    if (op.name == "%" && isFloating(base))
        return "fmod";
    if (isOneOf(op.name, {"/", "%"}) && (base == Base::Uint || base == Base::Uint64) &&
        (!guards || isLiteralWithin(right.text, right.shape, 1, 0x1p64)))
        return form + "_nonzero";
    if (isOneOf(op.name, {"<<", ">>"}) &&
        isLiteralWithin(right.text, right.shape, 0, isInteger64(base) ? 63 : 31))
        return form + "_in_range";
    return form;
}

std::string spellOperator(GlslLibrary& library, const Operator* op, Operands operands) {
    if (!op)
        throw std::logic_error("HLSL has no such operator");
    const Shape shape = operands.front().shape;
    const bool promotes = shape.base == Base::Bool && op->boolForm.empty();
    const Shape working = promotes ? shape.with(Base::Int) : shape;
    for (Operand& operand : operands)
        operand = {working, spellConversion(library, operand, working)};

    const std::string name = working.base == Base::Bool ? std::string(op->boolForm)
                                                        : formFor(*op, operands.back(), library.guards());
    const Form* form = findForm(name, working.base);
    if (!form)
        throw std::logic_error(fmt::format("'{}' does not apply to {}", op->name, glslName(shape)));
    const Shape result = op->compares ? shape.with(Base::Bool) : working;
    const std::string glsl = spell(library, *form, result, operands);
    return promotes && !op->compares ? spellConversion(library, {result, glsl}, shape) : glsl;
}

} // namespace

std::string GlslLibrary::unary(const std::string& op, const Type& type, const std::string& operand) {
    const Shape shape = Shape::of(type);
    if (op == "-" && shape.isNativeMatrix())
        return "-" + operand;
    if (op == "!") {
        const Shape truth = shape.with(Base::Bool);
        return spellOperator(*this, findNamed(unaryOperators, op),
                             {{truth, spellConversion(*this, {shape, operand}, truth)}});
    }
    return narrowed(type, spellOperator(*this, findNamed(unaryOperators, op), {{shape, operand}}));
}

std::string GlslLibrary::binary(const std::string& op, const Type& type, const std::string& left,
                                const std::string& right) {
    const Shape shape = Shape::of(type);
    if (shape.base != type.base && !isComparison(op)) {
        Type wide = type;
        wide.base = shape.base;
        const std::string mask = glslLiteral(shape.base, {15});
        return narrowed(
            type,
            binary(op, wide, left, op == "<<" || op == ">>" ? fmt::format("({} & {})", right, mask) : right));
    }
    const Operands operands{{shape, left}, {shape, right}};
    if ((shape.isScalar() && isOneOf(op, {"&&", "||"})) ||
        (shape.isNativeMatrix() && isOneOf(op, {"+", "-", "/"})))
        return fmt::format("{} {} {}", left, op, right);
    if (shape.isNativeMatrix() && op == "*")
        return spellCall("matrixCompMult", operands);
    return spellOperator(*this, findNamed(binaryOperators, op), operands);
}

} // namespace gpulab::hlsl
