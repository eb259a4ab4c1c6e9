#include "editor/built_ins.h"

#include "compiler/source/built_in_list.h"
#include "compiler/source/lexer.h"

#include <map>
#include <span>
#include <utility>

namespace gpulab {
namespace {

/// In the order of `Symbol::Kind`.
const Names kindNames{"variable", "function", "macro", "type", "keyword", "member", "method", "attribute"};

/// The last word before any bracket or `=`.
Symbol entryOf(const BuiltInEntry& entry) {
    Symbol symbol{.kind = static_cast<Symbol::Kind>(std::ranges::find(kindNames, entry.section.at(0)) -
                                                    kindNames.begin()),
                  .declaration = entry.declaration,
                  .description = entry.description};
    for (const std::string& word : std::span(entry.section).subspan(1))
        if (languageNamed(word) == TextLanguage::Plain)
            symbol.owners.push_back(word);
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

} // namespace

const Symbols& builtInsOf(TextLanguage language) {
    static std::map<TextLanguage, Symbols> all = [] {
        std::map<TextLanguage, Symbols> symbols;
        for (const BuiltInEntry& entry : builtInList())
            for (const std::string& word : entry.section)
                if (languageNamed(word) != TextLanguage::Plain)
                    symbols[languageNamed(word)].push_back(entryOf(entry));
        return symbols;
    }();
    return all[language];
}

} // namespace gpulab
