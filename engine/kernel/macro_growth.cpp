#include "base/limits.h"
#include "kernel/complexity.h"
#include "kernel/lexer.h"

#include <map>

namespace gpulab {
namespace {

/// A number of tokens: the first entry, plus each further entry times the size of that argument.
using Growth = std::vector<double>;

void addScaled(Growth& sum, const Growth& part, double factor) {
    sum.resize(std::max(sum.size(), part.size()));
    for (std::size_t i = 0; i < part.size(); ++i)
        sum[i] = std::min(sum[i] + part[i] * factor, 1e30);
}

/// It does not evaluate `#if`, so of a macro's several definitions it takes the longest.
class GrowthEstimate {
public:
    explicit GrowthEstimate(const MappedSource& source) : source_(source), tokens_(tokenize(source.text)) {}

    double run() {
        for (std::size_t i = 0; i + 2 < tokens_.size(); ++i)
            if (directiveAt(tokens_, i) == "define" && tokens_[i + 2].directive == tokens_[i].directive)
                define(i + 2);
        double total = 0;
        bool expands = true;
        for (std::size_t i = 0; i < tokens_.size();) {
            if (const std::string_view directive = directiveAt(tokens_, i); !directive.empty())
                expands = directive == "if" || directive == "elif";
            if (!macros_.contains(tokens_[i].text) || (tokens_[i].directive != 0 && !expands)) {
                ++i;
                continue;
            }
            const Token& use = *(use_ = &tokens_[i]);
            total += ofItem(i, tokens_.size(), {})[0];
            if (total > limits::macroTokens)
                failKernel(
                    source_.locate(use.line, use.text),
                    fmt::format("macros expand to more than {} tokens", formatCount(limits::macroTokens)));
        }
        return total;
    }

private:
    using Parameters = std::vector<std::string_view>;
    struct Macro {
        bool takesArguments = false;
        Parameters parameters;
        std::size_t begin = 0;
        std::size_t end = 0;
        Growth growth; ///< Empty until it is first needed.
    };

    void define(std::size_t name) {
        Macro macro{.begin = name + 1, .end = name + 1};
        while (macro.end < tokens_.size() && tokens_[macro.end].directive == tokens_[name].directive)
            ++macro.end;
        macro.takesArguments = macro.begin < macro.end && tokens_[macro.begin] == "(" &&
                               tokens_[macro.begin].offset == tokens_[name].end();
        while (macro.takesArguments && macro.begin < macro.end && tokens_[macro.begin++] != ")")
            if (const Token& word = tokens_[macro.begin - 1];
                word.kind == Token::Kind::Identifier && macro.parameters.size() < limits::kernelNesting)
                macro.parameters.push_back(word.text);
        Macro& known = macros_[tokens_[name].text];
        if (macro.end - macro.begin >= known.end - known.begin)
            known = std::move(macro);
    }

    const Growth& ofMacro(Macro& macro) {
        if (macro.growth.empty()) {
            macro.growth = {1}; // Inside itself, its name stays one token.
            Growth sum{0};
            for (std::size_t i = macro.begin; i < macro.end;)
                addScaled(sum, ofItem(i, macro.end, macro.parameters), 1);
            macro.growth = std::move(sum);
        }
        return macro.growth;
    }

    /// Of the token at `at`, with its arguments if it calls a macro. Moves past them.
    Growth ofItem(std::size_t& at, std::size_t end, const Parameters& parameters) {
        const std::string_view word = tokens_[at++].text;
        if (const auto found = std::ranges::find(parameters, word); found != parameters.end()) {
            Growth growth(found - parameters.begin() + 2);
            growth.back() = 1;
            return growth;
        }
        const auto found = macros_.find(word);
        if (found == macros_.end() || (found->second.takesArguments && (at == end || tokens_[at] != "(")))
            return {1};
        if (++depth_ > limits::kernelNesting)
            failKernel(source_.locate(use_->line, use_->text),
                       fmt::format("macros are nested more than {} deep", limits::kernelNesting));
        const Growth own = ofMacro(found->second);
        // An empty macro still takes a compiler's time.
        Growth sum{std::max(own[0], 1.0)};
        if (found->second.takesArguments)
            addArguments(sum, own, ++at, end, parameters);
        --depth_;
        return sum;
    }

    void addArguments(Growth& sum, const Growth& called, std::size_t& at, std::size_t end,
                      const Parameters& parameters) {
        std::size_t argument = 1;
        for (int open = 1; at < end;) {
            open += (tokens_[at] == "(") - (tokens_[at] == ")");
            if (open == 0) {
                ++at;
                return;
            }
            argument += open == 1 && tokens_[at] == ",";
            const double copies = argument < called.size() ? called[argument] : 0;
            addScaled(sum, ofItem(at, end, parameters), copies);
        }
    }

    const MappedSource& source_;
    const Tokens tokens_;
    std::map<std::string_view, Macro> macros_;
    const Token* use_ = nullptr;
    int depth_ = 0;
};

} // namespace

double checkMacroGrowth(const MappedSource& source) {
    return GrowthEstimate(source).run();
}

} // namespace gpulab
