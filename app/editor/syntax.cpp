#include "editor/syntax.h"

#include "compiler/source/lexer.h"
#include "editor/vocabulary.h"

namespace gpulab {
namespace {

constexpr std::size_t npos = std::string_view::npos;

void paint(LineSyntax& syntax, std::size_t begin, std::size_t end, Syntax kind) {
    std::fill(syntax.begin() + begin, syntax.begin() + std::min(end, syntax.size()), kind);
}

/// Inside `layout(...)`, and not part of a value.
bool isLayoutQualifier(const Tokens& tokens, std::size_t index) {
    if (index == 0 || !(tokens[index - 1] == "(" || tokens[index - 1] == ","))
        return false;
    while (--index > 0 && tokens[index] != ")")
        if (tokens[index] == "(")
            return tokens[index - 1] == "layout";
    return false;
}

Syntax syntaxOf(TextLanguage language, const Tokens& tokens, std::size_t index) {
    const Token& token = tokens[index];
    if (token.kind == Token::Kind::Comment)
        return Syntax::Comment;
    if (token.directive != 0 && language != TextLanguage::Json) {
        const bool opens = token == "#" && (index == 0 || tokens[index - 1].directive == 0);
        if (opens || (index > 0 && !directiveAt(tokens, index - 1).empty()))
            return Syntax::Directive;
    }
    switch (token.kind) {
    case Token::Kind::Number: return Syntax::Number;
    case Token::Kind::String: {
        const bool isKey =
            language == TextLanguage::Json && index + 1 < tokens.size() && tokens[index + 1] == ":";
        return isKey ? Syntax::BuiltIn : Syntax::String;
    }
    case Token::Kind::Identifier: {
        if (language == TextLanguage::Hlsl && index > 0 && tokens[index - 1] == "[" &&
            isHlslAttribute(token.text))
            return Syntax::Directive;
        if (language == TextLanguage::Glsl && isGeometryQualifier(token.text) &&
            isLayoutQualifier(tokens, index))
            return Syntax::Keyword;
        const Syntax syntax = syntaxOfWord(language, token.text);
        const bool called = index + 1 < tokens.size() && tokens[index + 1] == "(";
        return syntax == Syntax::Plain && called && isBuiltInFunction(language, token.text) ? Syntax::BuiltIn
                                                                                            : syntax;
    }
    default: return Syntax::Plain;
    }
}

/// The same line, with character literals and HLSL's `1.#INF` in forms that the GLSL lexer reads as one
/// token.
std::string withPlainLiterals(std::string_view line) {
    std::string text(line);
    for (std::size_t at = 0; at < text.size() && !line.substr(at).starts_with("//"); ++at) {
        if (line.substr(at).starts_with("/*")) {
            at = std::min(line.find("*/", at + 2), line.size()) + 1;
        } else if (line.substr(at).starts_with(".#INF")) {
            text[at + 1] = '0';
        } else if (line[at] == '"' || line[at] == '\'') {
            std::size_t end = at + 1;
            while (end < line.size() && line[end] != line[at])
                end += line[end] == '\\' ? 2 : 1;
            if (end >= line.size())
                break;
            text.replace(at, end + 1 - at, '"' + std::string(end - at - 1, '_') + '"');
            at = end;
        }
    }
    return text;
}

bool looksLikeHlsl(std::string_view text) {
    constexpr std::size_t reach = 100'000;
    const Tokens tokens = tokenize(text.substr(0, reach));
    return std::ranges::any_of(tokens, [](const Token& token) { return isOnlyInHlsl(token.text); });
}

void highlightCode(TextLanguage language, std::string_view line, bool& inComment, LineSyntax& syntax) {
    std::size_t start = 0;
    if (inComment) {
        const std::size_t close = line.find("*/");
        inComment = close == npos;
        start = inComment ? line.size() : close + 2;
        paint(syntax, 0, start, Syntax::Comment);
    }
    const std::string code = language == TextLanguage::Hlsl || language == TextLanguage::Cuda
                                 ? withPlainLiterals(line.substr(start))
                                 : std::string(line.substr(start));
    const Tokens tokens = tokenize(code, true);
    for (std::size_t i = 0; i < tokens.size(); ++i)
        paint(syntax, start + tokens[i].offset, start + tokens[i].end(), syntaxOf(language, tokens, i));
    if (!tokens.empty() && tokens.back().text.starts_with("/*"))
        inComment = !tokens.back().text.substr(2).ends_with("*/");
}

void highlightMarkdown(std::string_view line, bool& inFence, LineSyntax& syntax) {
    const std::string_view text = trim(line);
    const bool fence = text.starts_with("```") || text.starts_with("~~~");
    inFence = inFence != fence;
    if (fence || inFence || text.starts_with('#')) {
        paint(syntax, 0, npos, fence ? Syntax::Comment : inFence ? Syntax::String : Syntax::Keyword);
        return;
    }
    std::size_t at = std::min(line.find_first_not_of(" \t"), line.size());
    const std::string_view marker = text.substr(0, text.find(' '));
    if (isOneOf(marker, {"-", "*", "+", ">"}) ||
        (marker.size() > 1 && marker.ends_with('.') &&
         marker.find_first_not_of("0123456789") == marker.size() - 1)) {
        paint(syntax, at, at + marker.size(), Syntax::Number);
        at += marker.size();
    }
    struct Pair {
        std::string_view open, close;
        Syntax kind;
    };
    static constexpr Pair pairs[] = {{"`", "`", Syntax::String},
                                     {"**", "**", Syntax::Type},
                                     {"](", ")", Syntax::BuiltIn},
                                     {"<!--", "-->", Syntax::Comment}};
    for (; at < line.size(); ++at) {
        for (const Pair& pair : pairs) {
            const std::size_t close =
                line.substr(at).starts_with(pair.open) ? line.find(pair.close, at + pair.open.size()) : npos;
            if (close == npos)
                continue;
            paint(syntax, at + (line[at] == ']' ? 1 : 0), close + pair.close.size(), pair.kind);
            at = close + pair.close.size() - 1;
            break;
        }
    }
}

bool isCode(Syntax syntax) {
    return syntax != Syntax::Comment && syntax != Syntax::String;
}

constexpr std::string_view brackets = "()[]{}";

} // namespace

TextLanguage languageNamed(std::string_view name) {
    const std::string word = toLower(name);
    if (isOneOf(word, {"glsl", "comp", "frag", "vert", "geom", "tesc", "tese"}))
        return TextLanguage::Glsl;
    if (isOneOf(word, {"hlsl", "hlsli"}))
        return TextLanguage::Hlsl;
    if (isOneOf(word, {"cl", "opencl", "c", "h"}))
        return TextLanguage::OpenCl;
    if (isOneOf(word, {"cu", "cuh", "cuda", "cpp", "hpp"}))
        return TextLanguage::Cuda;
    if (isOneOf(word, {"json", "jsonc"}))
        return TextLanguage::Json;
    return isOneOf(word, {"md", "markdown"}) ? TextLanguage::Markdown : TextLanguage::Plain;
}

TextLanguage languageOfFile(std::string_view path, std::string_view text) {
    const bool isHeader = path.ends_with(".h") || path.ends_with(".H");
    if (isHeader && (text.find("__device__") != npos || text.find("__global__") != npos))
        return TextLanguage::Cuda;
    if (isHeader && looksLikeHlsl(text))
        return TextLanguage::Hlsl;
    const std::size_t dot = path.rfind('.');
    return dot == npos ? TextLanguage::Plain : languageNamed(path.substr(dot + 1));
}

ColourRole colourOf(Syntax syntax) {
    switch (syntax) {
    case Syntax::Keyword: return &Palette::keyword;
    case Syntax::Type: return &Palette::type;
    case Syntax::BuiltIn: return &Palette::builtIn;
    case Syntax::Number: return &Palette::number;
    case Syntax::String: return &Palette::string;
    case Syntax::Comment: return &Palette::comment;
    case Syntax::Directive: return &Palette::directive;
    default: return &Palette::text;
    }
}

LineSyntax highlightLine(TextLanguage language, std::string_view line, bool& inBlock) {
    LineSyntax syntax(line.size(), Syntax::Plain);
    if (language == TextLanguage::Markdown)
        highlightMarkdown(line, inBlock, syntax);
    else if (language != TextLanguage::Plain)
        highlightCode(language, line, inBlock, syntax);
    return syntax;
}

LineSyntax Highlighter::line(const TextBuffer& buffer, int line) {
    if (revision_ != buffer.revision()) {
        revision_ = buffer.revision();
        startsInBlock_.resize(1);
    }
    for (int known = static_cast<int>(startsInBlock_.size()) - 1; known < line; ++known) {
        bool inBlock = startsInBlock_.back();
        const std::string_view text = buffer.line(known);
        const bool mayChange = language_ == TextLanguage::Markdown
                                   ? text.find("```") != npos || text.find("~~~") != npos
                                   : text.find(inBlock ? "*/" : "/*") != npos;
        if (mayChange)
            highlightLine(language_, text, inBlock);
        startsInBlock_.push_back(inBlock);
    }
    bool inBlock = startsInBlock_[line];
    return highlightLine(language_, buffer.line(line), inBlock);
}

std::optional<std::size_t> Highlighter::partnerOf(const TextBuffer& buffer, std::size_t offset,
                                                  char bracket) {
    const std::size_t index = brackets.find(bracket);
    if (index == npos)
        return std::nullopt;
    const bool forward = index % 2 == 0;
    const char partner = brackets[index ^ 1];
    // A bracket that is still being typed has no partner, and must not cost a pass over a huge file.
    constexpr std::size_t reach = 100'000;
    int depth = 1;
    int syntaxLine = -1;
    LineSyntax syntax;
    for (std::size_t distance = 1; distance <= reach; ++distance) {
        if (forward ? offset + distance >= buffer.size() : distance > offset)
            break;
        const std::size_t at = forward ? offset + distance : offset - distance;
        const char c = buffer.view()[at];
        if (c != bracket && c != partner)
            continue;
        if (const int found = buffer.lineAt(at); found != syntaxLine) {
            syntaxLine = found;
            syntax = line(buffer, found);
        }
        if (isCode(syntax[at - buffer.lineStart(syntaxLine)]) && (depth += c == bracket ? 1 : -1) == 0)
            return at;
    }
    return std::nullopt;
}

std::optional<TextSelection> Highlighter::bracketsAtCursor(const TextBuffer& buffer) {
    const int row = buffer.lineAt(buffer.cursor());
    for (const std::size_t at : {buffer.cursor(), buffer.previous(buffer.cursor())}) {
        if (at < buffer.lineStart(row) || at >= buffer.lineEnd(row) ||
            brackets.find(buffer.view()[at]) == npos ||
            !isCode(line(buffer, row)[at - buffer.lineStart(row)]))
            continue;
        if (const auto partner = partnerOf(buffer, at, buffer.view()[at]))
            return TextSelection{at, *partner};
    }
    return std::nullopt;
}

} // namespace gpulab
