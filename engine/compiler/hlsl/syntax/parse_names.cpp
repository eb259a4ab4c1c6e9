#include "compiler/hlsl/syntax/grammar.h"

#include <utility>

namespace gpulab::hlsl {
namespace {

/// How far to look for the `>` of a template's arguments.
constexpr std::size_t skimTokens = 1024;

bool isClosingAngle(const Token& token) {
    return token.text.starts_with('>');
}

} // namespace

bool Parser::isQualifier(std::size_t index) const {
    const Token& word = token(index);
    if (!word.isIdentifier())
        return false;
    if (isOneOf(word.text, {"const", "static", "in", "out", "inout", "groupshared", "uniform", "extern",
                            "inline", "export", "volatile", "row_major", "column_major"}))
        return true;
    // These are also fine names for a variable or a type.
    const Token& next = token(index + 1);
    const Token& after = token(index + 2);
    return next.isIdentifier() && isOneOf(word.text, {"precise",         "globallycoherent",
                                                      "reordercoherent", "unorm",
                                                      "snorm",           "shared",
                                                      "linear",          "centroid",
                                                      "nointerpolation", "noperspective",
                                                      "sample",          "center",
                                                      "point",           "line",
                                                      "triangle",        "lineadj",
                                                      "triangleadj",     "indices",
                                                      "vertices",        "primitives",
                                                      "payload"}) &&
           (after.isIdentifier() || after.is("<") || after.is("::") || isType(names_.find(next.text))) &&
           !isType(names_.find(word.text));
}

/// From a `<` to the token after its `>`, or to a `>>` of which it takes only the first half.
std::optional<std::size_t> Parser::skimArguments(std::size_t index) const {
    int angles = 0;
    int brackets = 0;
    for (std::size_t i = index; i < index + skimTokens; ++i) {
        const Token& next = token(i);
        brackets += next.is("(") || next.is("[") ? 1 : next.is(")") || next.is("]") ? -1 : 0;
        if (next.kind == Token::Kind::End || brackets < 0 || isOneOf(next.text, {";", "{", "}", "="}))
            break;
        if (brackets > 0)
            continue;
        // After a value, as in `Pick<N < 4>`, a `<` compares.
        const Token& before = token(i - 1);
        const bool opens =
            next.is("<") &&
            (i == index || (before.isIdentifier() && (token(i - 2).is("::") || token(i - 2).is(".") ||
                                                      names_.find(before.text) != Meaning::Value)));
        angles += opens ? 1 : next.is(">") ? -1 : next.is(">>") ? -2 : 0;
        if (angles <= 0)
            return angles == 0 ? i + 1 : i;
    }
    return std::nullopt;
}

bool Parser::opensArguments(std::size_t index, Meaning meaning) const {
    if (!token(index).is("<"))
        return false;
    // A type cannot be compared, so `Load<uint>` needs no declaration.
    const Token& first = token(index + 1);
    const bool typeFollows =
        first.isIdentifier() &&
        (isQualifier(index + 1) || first.is("unsigned") ||
         (isType(names_.find(first.text)) && !token(index + 2).is("(") && !token(index + 2).is("::")));
    const bool undeclared = meaning == Meaning::Unknown;
    if (!typeFollows && (meaning == Meaning::Value || meaning == Meaning::Type))
        return false;
    const auto end = skimArguments(index);
    if (!end)
        return false;
    if (undeclared && !typeFollows)
        return token(index - 1).is("Load") && token(*end).is("(");
    return meaning == Meaning::TypeTemplate || token(*end).is("(") || token(*end).is("::");
}

std::optional<Parser::Skimmed> Parser::skimName(std::size_t index, bool asType) const {
    Skimmed found{index + (token(index).is("::") ? 1 : 0)};
    for (std::string_view owner;; ++found.end) {
        const bool promised = token(found.end).is("template");
        found.end += promised ? 1 : 0;
        const Token& part = token(found.end++);
        if (!isName(part))
            return std::nullopt;
        found.meaning = owner.empty() ? names_.find(part.text) : names_.findIn(owner, part.text);
        if (token(found.end).is("<") && (asType || promised || opensArguments(found.end, found.meaning)))
            found.end = skimArguments(found.end).value_or(found.end);
        if (!token(found.end).is("::") || token(found.end + 1).is("operator"))
            return found;
        owner = part.text;
    }
}

/// A name with any qualifiers and dimensions. Its meaning is Type if a keyword says so.
std::optional<Parser::Skimmed> Parser::skimType(std::size_t index) const {
    std::size_t start = index;
    while (isQualifier(start) || isOneOf(token(start).text, {"typename", "struct", "enum", "unsigned"}))
        ++start;
    auto found = skimName(start, start > index);
    if (start > index)
        found = Skimmed{found ? found->end : start, Meaning::Type};
    if (!found || !isType(found->meaning))
        return found;
    for (int depth = 0; depth > 0 || token(found->end).is("[") || token(found->end).is("const");
         ++found->end) {
        if (token(found->end).kind == Token::Kind::End)
            return std::nullopt;
        depth += token(found->end).is("[") ? 1 : token(found->end).is("]") ? -1 : 0;
    }
    return found;
}

/// Without pointers, two names in a row can only be a declaration, even if the type is misspelt.
bool Parser::startsDeclaration() const {
    if (isQualifier(at_) ||
        isOneOf(peek().text, {"struct", "class", "enum", "typedef", "using", "typename", "unsigned",
                              "template", "static_assert", "_Static_assert", "cbuffer", "namespace"}))
        return true;
    const auto found = skimName(at_, true);
    if (!found)
        return false;
    const Token& next = token(found->end);
    if (isType(found->meaning))
        return !next.is("(") && !next.is("::");
    // A value at the end of a line only lacks its semicolon.
    return isName(next) && (found->meaning != Meaning::Value || !next.startsLine);
}

ast::Name Parser::name(bool asType) {
    ast::Name result{.where = peek().where()};
    result.global = accept("::");
    std::string_view owner;
    do {
        const bool promised = !owner.empty() && accept("template");
        const std::string_view word = peek().text;
        const Meaning meaning = !peek(1).is("<") ? Meaning::Unknown
                                : owner.empty()  ? names_.find(word)
                                                 : names_.findIn(owner, word);
        result.parts.push_back(namePart(asType || promised, meaning));
        owner = word;
    } while (accept("::"));
    return result;
}

ast::NamePart Parser::namePart(bool asType, Meaning meaning) {
    ast::NamePart part{peek().is("operator") ? operatorName() : std::string(identifier("a name").text)};
    if (!(asType ? peek().is("<") : opensArguments(at_, meaning)))
        return part;
    const Level level(*this, expressionDepth_, "template arguments");
    const Token& opening = take();
    part.hasArguments = true;
    if (!isClosingAngle(peek()))
        do
            part.arguments.push_back(templateArgument());
        while (accept(","));
    closeAngle(opening);
    return part;
}

std::string Parser::operatorName() {
    take();
    const Token& symbol = peek();
    if (symbol.isIdentifier())
        failKernel(symbol.where(), "conversion operators are not supported; write a method instead");
    if (symbol.kind != Token::Kind::Symbol ||
        isOneOf(symbol.text, {")", "]", "{", "}", ";", "?", ":", "::", ".", "...", "#", "##"}))
        failExpected("an operator");
    take();
    const std::string_view closing = symbol.is("(") ? ")" : symbol.is("[") ? "]" : "";
    if (!closing.empty())
        close(closing, symbol);
    return fmt::format("operator{}{}", symbol.text, closing);
}

ast::Expression Parser::templateArgument() {
    const auto found = skimType(at_);
    if (found && isType(found->meaning) && !token(found->end).is("("))
        return typeExpression();
    const bool outer = std::exchange(inTemplateArguments_, true);
    ast::Expression value = assignment();
    inTemplateArguments_ = outer;
    return value;
}

void Parser::closeAngle(const Token& opening) {
    if (!isClosingAngle(peek()) || peek().is(">"))
        return close(">", opening);
    Token& rest = tokens_[at_];
    rest.text.remove_prefix(1);
    ++rest.column;
    --rest.width;
}

void Parser::qualifiers(ast::TypeName& type) {
    while (isQualifier(at_))
        type.qualifiers.emplace_back(take().text);
}

ast::TypeName Parser::typeName() {
    ast::TypeName type{.rowMajorByDefault = peek().rowMajor};
    qualifiers(type);
    if (isOneOf(peek().text, {"typename", "struct", "class", "enum"}))
        take();
    if (peek().is("unsigned")) {
        type.name.where = take().where();
        const bool sized = (peek().text.starts_with("int") || peek().text.starts_with("min16int")) &&
                           names_.find(peek().text) == Meaning::Type;
        type.name.parts.push_back({replaceAll(std::string(sized ? take().text : "int"), "int", "uint")});
    } else {
        if (!isName(peek()) && !peek().is("::"))
            failExpected("a type");
        type.name = name(true);
    }
    while (peek().is("const"))
        type.qualifiers.emplace_back(take().text);
    return type;
}

ast::Expression Parser::typeExpression() {
    ast::Expression result{.kind = ast::Expression::Kind::Type, .where = peek().where(), .type = typeName()};
    result.type.dimensions = dimensions();
    measure(result);
    return result;
}

std::vector<ast::Expression> Parser::dimensions() {
    std::vector<ast::Expression> list;
    const bool outer = std::exchange(inTemplateArguments_, false);
    while (peek().is("[")) {
        const Token& opening = take();
        if (list.size() == limits::kernelNesting)
            failKernel(opening.where(),
                       fmt::format("an array has at most {} dimensions", limits::kernelNesting));
        list.push_back(peek().is("]") ? ast::Expression{.where = opening.where()} : assignment());
        close("]", opening);
    }
    inTemplateArguments_ = outer;
    return list;
}

} // namespace gpulab::hlsl
