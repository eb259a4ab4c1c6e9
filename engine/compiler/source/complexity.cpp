#include "compiler/source/complexity.h"

#include "base/limits.h"
#include "compiler/source/lexer.h"

#include <map>

namespace gpulab {
namespace {

/// What has been seen inside one pair of brackets.
struct BracketLevel {
    int operators = 0; ///< Since the last comma or semicolon.
    int branches = 0;  ///< Of the present `else if` chain.
    int prefixes = 0;  ///< Operators in a row.
    int heads = 0;     ///< `if`s and loops that govern the present statement without braces.
};
using BracketLevels = std::vector<BracketLevel>;

class NestingCheck {
public:
    explicit NestingCheck(const MappedSource& source) : source_(source), tokens_(tokenize(source.text)) {}

    void run() {
        BracketLevels levels(1);
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            take(i, levels);
            followCalls(i, levels.size() == 1);
        }
    }

private:
    void require(bool holds, std::size_t at, std::string_view form, int limit) const {
        if (!holds)
            failKernel(source_.locate(tokens_[at].line), fmt::format(fmt::runtime(form), formatCount(limit)));
    }

    void take(std::size_t i, BracketLevels& levels) const {
        const Token& token = tokens_[i];
        const auto isAmong = [&](std::string_view symbols) {
            return token.kind == Token::Kind::Symbol && contains(symbols, token.text[0]);
        };
        if (isAmong("([{"))
            levels.emplace_back();
        else if (isAmong(")]}") && levels.size() > 1)
            levels.pop_back();
        BracketLevel& level = levels.back();
        level.operators = isAmong(",;}") ? 0 : level.operators + isAmong("+-*/%&|^<>=!~?.]");
        level.prefixes = isAmong("+-*&!~") ? level.prefixes + 1 : 0;
        level.heads = isAmong(";}") ? 0 : level.heads + isOneOf(token.text, {"if", "for", "while", "do"});
        level.branches += token == "else";
        if (isAmong(";}") && (i + 1 == tokens_.size() || tokens_[i + 1] != "else"))
            level.branches = 0;
        require(levels.size() <= limits::kernelNesting + 1, i, "brackets are nested more than {} deep",
                limits::kernelNesting);
        require(std::max(level.prefixes, level.heads) <= limits::kernelNesting, i,
                "statements or signs are nested more than {} deep", limits::kernelNesting);
        require(level.operators <= limits::chainLength, i,
                "this expression has more than {} operators; split it into statements", limits::chainLength);
        require(level.branches <= limits::chainLength, i, "this chain of 'else if' has more than {} branches",
                limits::chainLength);
    }

    void followCalls(std::size_t i, bool outermost) {
        if (tokens_[i].kind != Token::Kind::Identifier || i + 1 == tokens_.size() || tokens_[i + 1] != "(")
            return;
        if (outermost) {
            function_ = tokens_[i].text;
            callDepths_.try_emplace(function_, 1);
        } else if (const auto called = callDepths_.find(tokens_[i].text);
                   called != callDepths_.end() && called->first != function_) {
            int& depth = callDepths_[function_];
            depth = std::max(depth, called->second + 1);
            require(depth <= limits::kernelNesting, i, "calls are nested more than {} deep",
                    limits::kernelNesting);
        }
    }

    const MappedSource& source_;
    const Tokens tokens_;
    std::string_view function_;
    std::map<std::string_view, int> callDepths_;
};

} // namespace

void checkNesting(const MappedSource& source) {
    NestingCheck(source).run();
}

} // namespace gpulab
