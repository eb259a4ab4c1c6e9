#include "compiler/hlsl/library/spelling.h"

namespace gpulab::hlsl {

void GlslLibrary::define(const std::string& header, const std::string& body) {
    const std::string opening = header + " {\n";
    if (!definitions_.starts_with(opening) && definitions_.find("\n" + opening) == std::string::npos)
        definitions_ += fmt::format("{}    {}\n}}\n", opening, replaceAll(body, "\n", "\n    "));
}

namespace library {
namespace {

std::string parameterName(std::size_t index) {
    return {static_cast<char>('a' + index)};
}

/// The text without its outer brackets, if an argument list can do without them.
std::string asArgument(const std::string& text) {
    if (!text.starts_with('('))
        return text;
    int depth = 0;
    for (std::size_t i = 0; i + 1 < text.size(); ++i) {
        depth += (text[i] == '(') - (text[i] == ')');
        if (depth == 0 || (depth == 1 && text[i] == ','))
            return text;
    }
    return text.substr(1, text.size() - 2);
}

std::string expand(std::string_view text, Result result, const Operands& operands) {
    const Shape first = operands.empty() ? Shape{} : operands.front().shape;
    std::string glsl;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] == '@') {
            const std::string& operand = operands.at(static_cast<std::size_t>(text[++i] - '0')).text;
            const std::string_view after = text.substr(i + 1);
            const bool isArgument = (glsl.ends_with('(') || glsl.ends_with(", ")) &&
                                    (after.starts_with(')') || after.starts_with(','));
            glsl += isArgument ? asArgument(operand) : operand;
        } else if (text[i] == '$' && isDigit(text[i + 1])) {
            const int digit = text[++i] - '0';
            glsl += glslLiteral(first.base, {digit, static_cast<double>(digit)});
        } else if (text[i] == '$') {
            const char code = text[++i];
            glsl += glslName(code == 'R'   ? result.value_or(first)
                             : code == 'I' ? first.with(Base::Int)
                                           : first);
        } else {
            glsl += text[i];
        }
    }
    return glsl;
}

void requireTypes(GlslLibrary& library, Result result, const Operands& operands) {
    const auto isWide = [](const Operand& operand) { return isInteger64(operand.shape.base); };
    if ((result && isInteger64(result->base)) || std::ranges::any_of(operands, isWide))
        library.require("GL_ARB_gpu_shader_int64");
}

/// A function that applies the form to each row of a matrix, or to each component of a vector.
std::string spellByParts(GlslLibrary& library, const Form& form, Result result, const Operands& operands) {
    const Shape whole = operands.front().shape;
    const auto partOf = [&](Shape shape) { return whole.isMatrix() ? shape.row() : shape.scalar(); };
    Names parts;
    for (int part = 0; part < (whole.isMatrix() ? whole.rows : whole.columns); ++part) {
        Operands pieces;
        for (const Operand& operand : operands) {
            const std::string name = parameterName(pieces.size());
            pieces.push_back({partOf(operand.shape), operand.shape.isMatrix()
                                                         ? fmt::format("{}[{}]", name, part)
                                                         : componentOf(name, operand.shape, part)});
        }
        parts.push_back(spell(library, form, result ? Result(partOf(*result)) : result, pieces));
    }
    const std::string body = result ? fmt::format("return {}({});", glslName(*result), join(parts, ", "))
                                    : join(parts, ";\n") + ";";
    return callHelper(library, form.name, result, operands, body, form.firstOut);
}

} // namespace

const Form* findForm(std::string_view name, Base base) {
    const char letter = "biuiulmffd"[static_cast<std::size_t>(base)];
    for (const auto forms : {operatorForms(), intrinsicForms()})
        for (const Form& form : forms)
            if (form.name == name && contains(form.bases, letter))
                return &form;
    return nullptr;
}

std::string spellCall(const std::string& function, const Operands& operands) {
    Names arguments;
    for (const Operand& operand : operands)
        arguments.push_back(asArgument(operand.text));
    return fmt::format("{}({})", function, join(arguments, ", "));
}

std::string callHelper(GlslLibrary& library, std::string_view name, Result result, const Operands& operands,
                       const std::string& body, int firstOut) {
    requireTypes(library, result, operands);
    Names parameters;
    for (const Operand& operand : operands)
        parameters.push_back(fmt::format("{}{} {}", std::ssize(parameters) >= firstOut ? "out " : "",
                                         glslName(operand.shape), parameterName(parameters.size())));
    const std::string function = fmt::format("hlsl_{}", name);
    library.define(
        fmt::format("{} {}({})", result ? glslName(*result) : "void", function, join(parameters, ", ")),
        body);
    return spellCall(function, operands);
}

std::string spell(GlslLibrary& library, const Form& form, Result result, const Operands& operands) {
    const Shape first = operands.empty() ? Shape{} : operands.front().shape;
    const std::string_view text =
        first.isScalar() || form.vectorText == Form::sameText ? form.text : form.vectorText;
    if (first.isMatrix() || text == Form::byComponent)
        return spellByParts(library, form, result, operands);
    requireTypes(library, result, operands);
    const std::string glsl = expand(text, result, operands);
    return contains(text, ';') ? callHelper(library, form.name, result, operands, glsl, form.firstOut) : glsl;
}

} // namespace library
} // namespace gpulab::hlsl
