#include "editor/declarations.h"

#include "compiler/source/lexer.h"
#include "editor/vocabulary.h"

#include <map>

namespace gpulab {
namespace {

using Kind = Symbol::Kind;
constexpr std::size_t none = std::string::npos;
constexpr std::size_t mostTokensShown = 90;
constexpr int mostCommentLines = 12;

std::string commentText(std::string_view comment) {
    if (comment.starts_with("/*") && comment.ends_with("*/"))
        comment.remove_suffix(2);
    Names lines;
    for (const std::string& line : split(comment, '\n'))
        lines.emplace_back(
            trim(std::string_view(line).substr(std::min(line.find_first_not_of("/*!< \t"), line.size()))));
    return std::string(trim(join(lines, " ")));
}

class Scanner {
public:
    Scanner(TextLanguage language, std::string_view text) : language_(language), size_(text.size()) {
        Tokens directives;
        for (const Token& token : tokenize(text, true)) {
            if (token.kind == Token::Kind::Comment) {
                comments_[token.line + static_cast<int>(std::ranges::count(token.text, '\n'))] = token;
            } else {
                codeLines_.insert(token.line);
                (token.directive == 0 ? code_ : directives).push_back(token);
            }
        }
        readDirectives(directives);
        matchBrackets();
    }

    Declarations scan() {
        for (std::size_t i = 0; i < code_.size(); ++i) {
            const std::string_view text = code_[i].text;
            if (isOneOf(text, {"(", "[", "{"})) {
                open(i);
            } else if (levels_.size() > 1 && i == levels_.back().close) {
                levels_.pop_back();
                if (text == "}")
                    levels_.back().start = i + 1;
            } else if (text == ";" || (text == "," && levels_.back().role == Role::Parameters)) {
                levels_.back().start = i + 1;
                levels_.back().first.reset();
            } else if (isName(i)) {
                declare(i);
            }
        }
        return std::move(found_);
    }

private:
    enum class Role { Global, Members, Enumerators, Code, Parameters, Expression };
    /// The inside of a pair of brackets.
    struct Level {
        Role role = Role::Global;
        std::size_t start = 0; ///< The first token of the current statement or parameter.
        std::size_t close = none;
        std::size_t scopeEnd = none;
        std::string owner;
        std::optional<Symbol> first; ///< In `float a, b`, what `b` has in common with `a`.
    };

    std::string_view at(std::size_t i) const { return i < code_.size() ? code_[i].text : ""; }
    bool isWord(std::size_t i) const { return i < code_.size() && code_[i].kind == Token::Kind::Identifier; }
    bool is(std::size_t i, Syntax syntax) const {
        return isWord(i) && syntaxOfWord(language_, at(i)) == syntax;
    }
    bool isName(std::size_t i) const { return is(i, Syntax::Plain); }
    bool isType(std::size_t i) const { return is(i, Syntax::Type) || types_.contains(at(i)); }
    std::size_t endOf(std::size_t i) const { return i < code_.size() ? code_[i].offset : size_; }

    /// A bracket that is still being typed ends with its statement or block.
    void matchBrackets() {
        partners_.assign(code_.size(), code_.size());
        std::vector<std::size_t> open;
        for (std::size_t i = 0; i < code_.size(); ++i) {
            const std::string_view text = at(i);
            while (isOneOf(text, {";", "}"}) && !open.empty() && at(open.back()) != "{" &&
                   (text == "}" || at(open.back() - 1) != "for")) {
                partners_[open.back()] = none;
                open.pop_back();
            }
            if (isOneOf(text, {"(", "[", "{"})) {
                open.push_back(i);
            } else if (isOneOf(text, {")", "]", "}"}) && !open.empty() &&
                       (text == "}") == (at(open.back()) == "{")) {
                partners_[i] = open.back();
                partners_[open.back()] = i;
                open.pop_back();
            }
        }
    }

    static std::string spelling(const Tokens& tokens, std::size_t first, std::size_t end) {
        std::string text;
        for (std::size_t i = first; i < std::min(end, tokens.size()); ++i) {
            if (i == first + mostTokensShown)
                return text + " ...";
            const bool gap = i > first && tokens[i].offset > tokens[i - 1].end() && tokens[i - 1] != "(" &&
                             tokens[i] != ")";
            text.append(gap ? " " : "").append(tokens[i].text);
        }
        return text;
    }

    /// The comments that stand alone right above `firstLine`, and the one at the end of `line`.
    std::string commentFor(int firstLine, int line) const {
        Names above;
        for (int row = firstLine - 1;
             comments_.contains(row) && !codeLines_.contains(row) && above.size() < mostCommentLines;) {
            above.insert(above.begin(), commentText(comments_.at(row).text));
            row = comments_.at(row).line - 1;
        }
        if (comments_.contains(line))
            above.push_back(commentText(comments_.at(line).text));
        return std::string(trim(join(above, " ")));
    }

    void readDirectives(const Tokens& tokens) {
        for (std::size_t i = 0, end = 0; i < tokens.size(); i = end) {
            while (end < tokens.size() && tokens[end].directive == tokens[i].directive)
                ++end;
            if (end - i < 3)
                continue;
            const Token& name = tokens[i + 2];
            if (tokens[i + 1] == "define" && name.kind == Token::Kind::Identifier)
                found_.symbols.push_back({.name = std::string(name.text),
                                          .kind = Kind::Macro,
                                          .declaration = spelling(tokens, i, end),
                                          .description = commentFor(name.line, name.line),
                                          .line = name.line,
                                          .offset = name.offset});
            if (const std::string file = spelling(tokens, i + 2, end);
                tokens[i + 1] == "include" && file.size() > 2)
                found_.includes.push_back(file.substr(1, file.size() - 2));
        }
    }

    void open(std::size_t i) {
        const std::size_t close = partners_[i];
        if (close == none)
            return;
        Level level{Role::Expression, i + 1, close};
        if (at(i) == "{") {
            openBlock(i, level);
        } else if (at(i) == "(" && (at(i - 1) == "for" || i - 1 == latestFunction_)) {
            level.role = at(i - 1) == "for" ? Role::Code : Role::Parameters;
            std::size_t body = close;
            while (body < code_.size() && body < close + mostTokensShown && !isOneOf(at(body), {"{", ";"}))
                ++body;
            level.scopeEnd = endOf(at(body) == "{" ? partners_[body] : body);
        }
        levels_.push_back(std::move(level));
    }

    void openBlock(std::size_t i, Level& level) {
        const auto follows = [&](std::initializer_list<std::string_view> words) {
            for (std::size_t k = i - 1; k < i && k >= levels_.back().start && at(k) != ")" && i - k < 12; --k)
                if (isOneOf(at(k), words))
                    return k;
            return none;
        };
        // A GLSL block's members are global unless it has an instance name.
        const std::size_t block =
            language_ == TextLanguage::Glsl ? follows({"buffer", "uniform", "in", "out"}) : none;
        const std::size_t record = follows({"struct", "class", "union"});
        const bool named = isName(level.close + 1);
        level.role = Role::Code;
        level.scopeEnd = endOf(level.close);
        if (follows({"enum"}) != none) {
            level.role = Role::Enumerators;
        } else if (record != none || (block != none && named)) {
            level.role = Role::Members;
            const std::size_t name = record != none ? record + 1 : i - 1;
            level.owner = at(isName(name) ? name : level.close + 1);
            bodies_[level.close] = {level.owner, levels_.back().start};
        } else if (block != none || follows({"namespace"}) != none || at(levels_.back().start) == "cbuffer") {
            level.role = Role::Global;
            level.scopeEnd = none;
            blockComment_ = {level.close,
                             block == none ? "" : commentFor(code_[levels_.back().start].line, 0)};
        }
    }

    /// Fills in the type that stands before the name at `i`. False if none does.
    bool readType(std::size_t i, Symbol& symbol) const {
        const std::size_t start = levels_.back().start;
        std::size_t last = i - 1;
        while (last < i && last > start && isOneOf(at(last), {"*", "&", "const", "restrict"}))
            --last;
        if (i == start || last >= i)
            return false;
        if (at(last) == ">") {
            const std::size_t close = last;
            while (last > start && at(last) != "<" && close - last < 12)
                --last;
            if (at(last) != "<" || !isType(--last))
                return false;
            symbol.elementType = at(last + 2);
        }
        // A type that this file does not know, as one from an include, must look like one by its position.
        const bool opens =
            last == start || isOneOf(at(last - 1), {"]", ")", ":"}) ||
            (is(last - 1, Syntax::Keyword) && !isOneOf(at(last - 1), {"return", "else", "case", "do"}));
        const bool likely =
            isName(last) && opens && code_[last].line == code_[i].line &&
            (last + 1 == i || language_ == TextLanguage::OpenCl || language_ == TextLanguage::Cuda);
        symbol.type = at(last);
        return isType(last) || likely;
    }

    /// The token after the declarator at `i` and its value.
    std::size_t endOfVariable(std::size_t i) const {
        const std::size_t limit = std::min({code_.size(), levels_.back().close, i + mostTokensShown});
        while (i < limit && !isOneOf(at(i), {",", ";"}))
            i = isOneOf(at(i), {"(", "[", "{"}) && partners_[i] != none ? partners_[i] + 1 : i + 1;
        return i;
    }

    void declare(std::size_t i) {
        Level& level = levels_.back();
        const bool opensType = isOneOf(at(i - 1), {"struct", "class", "union", "enum", "namespace"}) &&
                               isOneOf(at(i + 1), {"{", ":"});
        const bool mayDeclare = opensType || isOneOf(at(i + 1), {"(", ";", ",", "=", "[", ")", ":", "}"});
        if (level.role == Role::Expression || !mayDeclare)
            return;
        std::size_t start = level.start;
        while (at(start) == "[" && partners_[start] < i)
            start = partners_[start] + 1;
        Symbol symbol{.name = std::string(at(i)), .line = code_[i].line, .offset = code_[i].offset};
        int firstLine = code_[level.start].line;
        if (level.role == Role::Enumerators) {
            if (!isOneOf(at(i - 1), {"{", ","}))
                return;
            symbol.declaration = spelling(code_, i, endOfVariable(i));
            firstLine = symbol.line;
        } else if (opensType) {
            symbol.kind = Kind::Type;
            symbol.declaration = spelling(
                code_, start, at(i + 1) == "{" && at(i - 1) != "namespace" ? partners_[i + 1] + 1 : i + 1);
        } else if (const auto body = bodies_.find(i - 1); body != bodies_.end()) {
            start = body->second.start;
            firstLine = code_[start].line;
            symbol.type = body->second.type;
            symbol.declaration = spelling(code_, start, endOfVariable(i));
        } else if (at(i - 1) == "," && level.first) {
            symbol.type = level.first->type;
            symbol.declaration = level.first->declaration + " " + spelling(code_, i, endOfVariable(i));
        } else if (!readType(i, symbol)) {
            return;
        } else if (at(i + 1) == "(") {
            if (level.role == Role::Code || partners_[i + 1] == none)
                return;
            symbol.kind = Kind::Function;
            symbol.declaration = spelling(code_, start, partners_[i + 1] + 1);
            latestFunction_ = i;
        } else {
            symbol.declaration = spelling(code_, start, endOfVariable(i));
            level.first = {.declaration = spelling(code_, start, i), .type = symbol.type};
        }
        if (at(start) == "typedef" || at(start) == "using")
            symbol.kind = Kind::Type;
        // What stands above a function's line is not about its parameters.
        if (level.role != Role::Parameters || code_[latestFunction_].line != symbol.line)
            symbol.description = commentFor(firstLine, symbol.line);
        if (symbol.description.empty() && level.close == blockComment_.first)
            symbol.description = blockComment_.second;
        add(std::move(symbol));
    }

    void add(Symbol symbol) {
        const Level& level = levels_.back();
        if (symbol.kind == Kind::Type) {
            types_.insert(symbol.name);
        } else if (level.role == Role::Members) {
            // Its struct's methods use it without a dot.
            Symbol& inside = found_.symbols.emplace_back(symbol);
            inside.scopeEnd = level.scopeEnd;
            symbol.kind = symbol.kind == Kind::Function ? Kind::Method : Kind::Member;
            symbol.owners = {level.owner};
        } else if (level.role == Role::Code || level.role == Role::Parameters) {
            symbol.scopeEnd = level.scopeEnd;
        }
        found_.symbols.push_back(std::move(symbol));
    }

    struct Body {
        std::string type;
        std::size_t start;
    };

    TextLanguage language_;
    std::size_t size_;
    Tokens code_;
    std::vector<std::size_t> partners_;
    std::map<int, Token> comments_; ///< By their last line.
    std::set<int> codeLines_;
    std::vector<Level> levels_{1};
    std::set<std::string, std::less<>> types_;
    std::map<std::size_t, Body> bodies_;               ///< Of structs and blocks, by their closing brace.
    std::pair<std::size_t, std::string> blockComment_; ///< The latest block's closing brace, and its comment.
    std::size_t latestFunction_ = none - 1;
    Declarations found_;
};

} // namespace

Declarations findDeclarations(TextLanguage language, std::string_view text) {
    return Scanner(language, text).scan();
}

} // namespace gpulab
