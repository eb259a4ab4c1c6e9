#include "kernel/complexity.h"

#include "base/limits.h"
#include "kernel/glslang_setup.h"
#include "kernel/lexer.h"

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
    NestingCheck(std::string_view text, const MappedSource& source)
        : source_(source), tokens_(tokenize(text)) {}

    void run() {
        BracketLevels code(1);
        BracketLevels directive;
        // Each branch of an `#if` may open the same bracket.
        std::vector<std::size_t> depthsAtIf;
        for (std::size_t i = 0; i < tokens_.size(); ++i) {
            if (tokens_[i].directive == 0) {
                take(i, code);
                followCalls(i, code.size() == 1);
                continue;
            }
            if (i == 0 || tokens_[i - 1].directive != tokens_[i].directive)
                directive.assign(1, {});
            take(i, directive);
            const std::string_view name = directiveAt(tokens_, i);
            if (name.starts_with("if"))
                depthsAtIf.push_back(code.size());
            else if (!depthsAtIf.empty() && (name == "else" || name == "elif"))
                code.resize(depthsAtIf.back());
            else if (!depthsAtIf.empty() && name == "endif")
                depthsAtIf.pop_back();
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

void checkNesting(std::string_view text, const MappedSource& source) {
    NestingCheck(text, source).run();
}

void checkComplexity(const GlslSource& source) {
    const double made = checkMacroGrowth(source.code);
    checkNesting(source.code.text, source.code);
    if (made > limits::chainLength)
        checkNesting(preprocessGlsl(source.stage, source.code.text), source.code);
}

} // namespace gpulab
