#pragma once

#include "compiler/source/preprocess/dialect.h"
#include "compiler/source/preprocess/token.h"

#include <unordered_map>

namespace gpulab::pp {

/// The macros in force, and their expansion by C's rules.
class Macros {
public:
    Macros(Language language, TextStore& store, Diagnostics& warnings)
        : language_(language), store_(store), warnings_(warnings) {}

    std::int64_t lineShift = 0; ///< Added to `__LINE__`.

    /// `definition` is what follows `#define`, and starts with an identifier.
    void define(TokenSpan definition);
    void undefine(std::string_view name) { macros_.erase(name); }
    bool isDefined(std::string_view name) const;

    /// Appends the expansion. In a condition, the operand of `defined` is left as it is.
    void expand(TokenSpan tokens, TokenList& result, bool inCondition = false);

private:
    struct Macro {
        bool takesArguments = false;
        bool variadic = false; ///< The last parameter takes all further arguments.
        bool expanding = false;
        std::vector<std::string_view> parameters;
        TokenList body;
    };
    class Input;

    static std::size_t readParameters(TokenSpan definition, Macro& macro);
    void expandBuiltIn(Token& token);
    std::vector<TokenList> readArguments(const Token& name, const Macro& macro, Input& input);
    TokenList substitute(const Token& name, const Macro& macro, const std::vector<TokenList>& arguments);
    Token stringise(const Token& name, const TokenList& argument);
    Token paste(const Token& left, const Token& right);
    void spend(std::size_t work, const Token& at);

    Language language_;
    TextStore& store_;
    Diagnostics& warnings_;
    std::unordered_map<std::string_view, Macro> macros_;
    std::size_t work_ = 0;
    int depth_ = 0;
    int counter_ = 0;
};

} // namespace gpulab::pp
