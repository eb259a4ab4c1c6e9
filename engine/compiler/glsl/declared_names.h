#pragma once

#include "compiler/source/lexer.h"

#include <map>

namespace gpulab {

/// The globals of GLSL that compiles, for what glslang's dump leaves out: places, and the names of structs
/// and blocks. It points into the text of the tokens.
class DeclaredNames {
public:
    struct Entry;
    using Scope = std::map<std::string_view, Entry>;
    struct Entry {
        int line = 0;                   ///< For a block, that of its own name.
        std::string_view type;          ///< For a block, its own name.
        const Scope* members = nullptr; ///< Of a struct or a block.
    };

    explicit DeclaredNames(const Tokens& tokens);
    DeclaredNames(const DeclaredNames&) = delete;

    /// An empty entry if there is none. The members of a block without an instance stand for that block.
    Entry global(std::string_view name) const;
    static Entry member(const Entry& of, std::string_view name);
    /// The name of a struct with just these members, or else `struct`.
    std::string_view structWith(const Names& members) const;

private:
    void readScope(const Tokens& tokens, std::size_t begin, std::size_t end, Scope& scope);

    Scope globals_;
    std::map<std::size_t, Scope> bodies_; ///< By the index of their `{`.
    std::map<std::string_view, const Scope*> structs_;
};

} // namespace gpulab
