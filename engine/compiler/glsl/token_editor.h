#pragma once

#include "compiler/source/lexer.h"
#include "compiler/source/mapped_source.h"
#include <map>

namespace gpulab {

/// Rewrites GLSL token by token. Every line stays where it is, and so do columns wherever the new text fits.
class TokenEditor {
public:
    explicit TokenEditor(MappedSource& code) : code_(code), before_(code.text), tokens_(tokenize(before_)) {}
    TokenEditor(const TokenEditor&) = delete;

    const Tokens& tokens() const { return tokens_; }
    /// Empty outside the text.
    std::string_view at(std::size_t i) const { return i < tokens_.size() ? tokens_[i].text : ""; }
    bool isName(std::size_t i) const {
        return i < tokens_.size() && tokens_[i].kind == Token::Kind::Identifier;
    }
    Location locate(std::size_t i) const { return code_.locate(tokens_[i].line, at(i)); }
    /// The next such token outside brackets, or the number of tokens.
    std::size_t find(std::size_t from, std::initializer_list<std::string_view> words) const;
    /// The first token of the declaration that holds this one.
    std::size_t startOfDeclaration(std::size_t i) const;
    std::string spell(std::size_t first, std::size_t end) const;

    void replace(std::size_t i, std::string text) { edits_[i] = std::move(text); }
    void erase(std::size_t first, std::size_t end);

    /// An item of `layout(...)`, such as `binding = 2`.
    struct Qualifier {
        std::size_t name;
        std::size_t end;
        std::size_t layout; ///< The word `layout`,
        std::size_t after;  ///< and the token after its bracket.
    };
    std::vector<Qualifier> qualifiers() const;
    void erase(const Qualifier& qualifier) { erase(qualifier.name, qualifier.end); }

    /// Writes the edits to the source, without the commas and `layout()` that they leave idle.
    void apply();

private:
    MappedSource& code_;
    std::string before_;
    Tokens tokens_;
    std::map<std::size_t, std::string> edits_;
};

} // namespace gpulab
