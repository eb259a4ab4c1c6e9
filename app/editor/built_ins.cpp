#include "editor/built_ins.h"

#include "base/diagnostic.h"
#include "base/files.h"
#include "base/paths.h"
#include "compiler/source/lexer.h"

#include <map>
#include <utility>

namespace gpulab {
namespace {

/// In the order of `Symbol::Kind`.
const Names kindNames{"variable", "function", "macro", "type", "keyword", "member", "method", "attribute"};

/// `{a,b} and {c,d}` stands for the lines `a and c` and `b and d`. A shorter list starts over.
Names alternativesOf(const std::string& line) {
    const Names pieces = split(replaceAll(line, "}", "{"), '{');
    Names lines(pieces.size() > 1 ? split(pieces[1], ',').size() : 1);
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
        const Names options = piece % 2 == 1 ? split(pieces[piece], ',') : Names{pieces[piece]};
        for (std::size_t i = 0; i < lines.size(); ++i)
            lines[i] += options[i % options.size()];
    }
    return lines;
}

/// The last word before any bracket or `=`.
Symbol entryOf(const std::string& line, Symbol symbol) {
    const std::size_t dashes = line.find(" -- ");
    symbol.declaration = line.substr(0, dashes);
    symbol.description = dashes == std::string::npos ? "" : line.substr(dashes + 4);
    int depth = 0;
    for (const Token& token : tokenize(symbol.declaration)) {
        if (token == "(" || token == "=")
            break;
        depth += (token == "<") - (token == ">");
        if (token.kind == Token::Kind::Identifier && depth == 0)
            symbol.type = std::exchange(symbol.name, token.text);
    }
    return symbol;
}

std::map<TextLanguage, Symbols> readBuiltIns() {
    std::map<TextLanguage, Symbols> all;
    Symbol section;
    std::vector<TextLanguage> languages;
    for (const std::string& line : split(readText(shippedPath("assets/built-ins.txt")).text, '\n')) {
        if (line.starts_with("== ")) {
            const Names words = split(line.substr(3), ' ');
            section = {.kind = static_cast<Symbol::Kind>(std::ranges::find(kindNames, words[0]) -
                                                         kindNames.begin())};
            languages.clear();
            for (std::size_t i = 1; i < words.size(); ++i)
                if (const TextLanguage language = languageNamed(words[i]); language != TextLanguage::Plain)
                    languages.push_back(language);
                else
                    section.owners.push_back(words[i]);
        } else if (!line.empty() && !line.starts_with('#')) {
            for (const std::string& entry : alternativesOf(line))
                for (const TextLanguage language : languages)
                    all[language].push_back(entryOf(entry, section));
        }
    }
    return all;
}

} // namespace

const Symbols& builtInsOf(TextLanguage language) {
    static std::map<TextLanguage, Symbols> all = [] {
        try {
            return readBuiltIns();
        } catch (const Error& error) {
            // Editing must go on without them.
            fmt::print(stderr, "{}\n", error.what());
            return std::map<TextLanguage, Symbols>();
        }
    }();
    return all[language];
}

} // namespace gpulab
