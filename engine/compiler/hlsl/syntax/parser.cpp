#include "compiler/hlsl/syntax/parser.h"

#include "compiler/hlsl/built_in_types.h"
#include "compiler/hlsl/syntax/grammar.h"
#include "compiler/source/preprocess/preprocessor.h"

#include <unordered_set>

namespace gpulab::hlsl {

pp::Dialect dialectOf(Defines defines) {
    defines.insert({{"__hlsl_dx_compiler", "1"},
                    {"__HLSL_VERSION", "2021"},
                    {"__DXC_VERSION_MAJOR", "1"},
                    {"__DXC_VERSION_MINOR", "8"},
                    {"__SHADER_TARGET_MAJOR", "6"},
                    {"__SHADER_TARGET_MINOR", "8"},
                    {"__SHADER_STAGE_PIXEL", "0"},
                    {"__SHADER_STAGE_VERTEX", "1"},
                    {"__SHADER_STAGE_GEOMETRY", "2"},
                    {"__SHADER_STAGE_HULL", "3"},
                    {"__SHADER_STAGE_DOMAIN", "4"},
                    {"__SHADER_STAGE_COMPUTE", "5"},
                    {"__SHADER_STAGE_LIBRARY", "6"},
                    {"__SHADER_STAGE_MESH", "13"},
                    {"__SHADER_STAGE_AMPLIFICATION", "14"},
                    {"__SHADER_TARGET_STAGE", "__SHADER_STAGE_COMPUTE"},
                    {"_Pragma(text)", ""}});
    return {pp::Language::Hlsl, std::move(defines)};
}
namespace {

[[noreturn]] void failStray(const Token& token) {
    const char c = token.text[0];
    if (c == '"' || c == '\'')
        failKernel(token.where(), fmt::format("this {0} has no closing {0} on its line", c));
    if ((c & 0x80) != 0)
        failKernel(token.where(), "this line has a character outside ASCII, such as a curly quote or a "
                                  "no-break space; those may only stand in comments and strings");
    if (c < ' ' || c > '~')
        failKernel(token.where(), fmt::format("this line has a control character (code {})", int{c}));
    failKernel(token.where(), fmt::format("'{}' has no meaning in HLSL", c));
}

std::string describe(const Token& token) {
    if (token.kind == Token::Kind::End)
        return "the end of the file";
    return token.kind == Token::Kind::String ? "a string" : fmt::format("'{}'", token.text);
}

} // namespace

ast::File parseFile(const std::string& path, Sources& sources, const Defines& defines,
                    const Location& namedAt, const std::string& prelude) {
    TextStore store;
    pp::Dialect dialect = dialectOf(defines);
    dialect.prelude = prelude;
    pp::Preprocessed input = pp::preprocess(path, sources, dialect, store, namedAt);
    ast::File file{.path = std::move(input.path), .warnings = std::move(input.warnings)};
    file.has16Bits =
        defines.contains("__HLSL_ENABLE_16_BIT") ||
        std::ranges::any_of(input.tokens, [](const Token& token) { return needs16Bits(token.text); });
    file.declarations = Parser(std::move(input.tokens), file.warnings).file();
    return file;
}

Parser::Parser(TokenList tokens, Diagnostics& warnings) : tokens_(std::move(tokens)), warnings_(warnings) {
    for (const Token& token : tokens_)
        if (token.kind == Token::Kind::Stray)
            failStray(token);
}

std::vector<ast::Declaration> Parser::file() {
    Declarations list;
    while (peek().kind != Token::Kind::End) {
        if (peek().is("}"))
            failKernel(peek().where(), "this '}' has no '{' to close");
        declaration(list, DeclaredIn::Namespace, attributes());
    }
    return list;
}

Parser::Level::Level(Parser& parser, int& depth, std::string_view what) : depth_(depth) {
    if (++depth > limits::kernelNesting)
        failKernel(parser.peek().where(),
                   fmt::format("{} are nested more than {} deep", what, limits::kernelNesting));
}

const Token& Parser::take() {
    const Token& taken = peek();
    at_ += taken.kind == Token::Kind::End ? 0 : 1;
    return taken;
}

bool Parser::accept(std::string_view spelling) {
    const bool found = peek().is(spelling);
    at_ += found ? 1 : 0;
    return found;
}

void Parser::expect(std::string_view spelling, std::string_view context) {
    // What is missing belongs after the previous token, which is often on an earlier line than the next.
    if (!accept(spelling))
        failKernel(token(at_ - 1).end(),
                   fmt::format("expected '{}' {}, but found {}", spelling, context, describe(peek())));
}

void Parser::close(std::string_view spelling, const Token& opening) {
    if (accept(spelling))
        return;
    const bool far = opening.line != token(at_ - 1).line;
    expect(spelling, fmt::format("to close the '{}'{}", opening.text,
                                 far ? fmt::format(" on line {}", opening.line) : ""));
}

bool Parser::closesBrace(const Token& opening) {
    if (peek().kind == Token::Kind::End)
        failKernel(opening.where(), "this '{' is never closed; a '}' is missing");
    return accept("}");
}

const Token& Parser::identifier(std::string_view what) {
    if (peek().isIdentifier() && !isName(peek()))
        failKernel(peek().where(), fmt::format("expected {}, but '{}' is a keyword", what, peek().text));
    if (!peek().isIdentifier())
        failExpected(what);
    return take();
}

void Parser::skipBracketed(std::string_view closing) {
    const Token& opening = take();
    for (int depth = 1; depth > 0; take()) {
        if (peek().kind == Token::Kind::End)
            failKernel(opening.where(), fmt::format("this '{}' is never closed", opening.text));
        depth += peek().is(opening.text) ? 1 : peek().is(closing) ? -1 : 0;
    }
}

void Parser::failExpected(std::string_view what) const {
    if (isOneOf(peek().text, {"*", "&", "->"}) && what != "an expression")
        failKernel(peek().where(), "HLSL has no pointers or references; a parameter can be 'inout' instead");
    failKernel(peek().where(), fmt::format("expected {}, but found {}", what, describe(peek())));
}

bool Parser::isName(const Token& token) {
    static const std::unordered_set<std::string_view> keywords{
        "break",     "case",     "cbuffer",     "class",    "column_major", "const",   "continue",
        "default",   "discard",  "do",          "else",     "enum",         "export",  "extern",
        "false",     "for",      "groupshared", "if",       "in",           "inline",  "inout",
        "namespace", "operator", "out",         "return",   "row_major",    "sizeof",  "static",
        "struct",    "switch",   "tbuffer",     "template", "true",         "typedef", "typename",
        "uniform",   "unsigned", "using",       "volatile", "while"};
    return token.isIdentifier() && !keywords.contains(token.text);
}

} // namespace gpulab::hlsl
