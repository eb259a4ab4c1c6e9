#include "compiler/source/preprocess/macros.h"

#include "base/text.h"
#include "compiler/source/preprocess/lexer.h"

namespace gpulab::pp {
namespace {

std::string quoted(std::string text) {
    return '"' + replaceAll(replaceAll(std::move(text), "\\", "\\\\"), "\"", "\\\"") + '"';
}

Token placedAt(Token token, const Token& place) {
    token.file = place.file;
    token.line = place.line;
    token.column = place.column;
    token.width = place.width;
    return token;
}

} // namespace

/// The tokens still to be scanned: those of the open expansions, then the source's. A macro is switched off
/// until reading has passed the end of its expansion.
class Macros::Input {
public:
    explicit Input(TokenSpan source) : source_(source) {}

    const Token* peek() {
        while (!open_.empty() && open_.back().next == open_.back().tokens.size()) {
            open_.back().macro->expanding = false;
            open_.pop_back();
        }
        if (!open_.empty())
            return &open_.back().tokens[open_.back().next];
        return next_ < source_.size() ? &source_[next_] : nullptr;
    }

    /// Only after `peek` has found a token.
    Token take() { return open_.empty() ? source_[next_++] : open_.back().tokens[open_.back().next++]; }

    bool nextIs(std::string_view spelling) {
        const Token* token = peek();
        return token != nullptr && token->is(spelling);
    }

    void push(Macro& macro, TokenList tokens) {
        macro.expanding = true;
        open_.push_back({&macro, std::move(tokens)});
    }

private:
    struct Expansion {
        Macro* macro = nullptr;
        TokenList tokens;
        std::size_t next = 0;
    };
    TokenSpan source_;
    std::size_t next_ = 0;
    std::vector<Expansion> open_;
};

std::size_t Macros::readParameters(TokenSpan definition, Macro& macro) {
    std::size_t at = 2;
    const auto accept = [&](std::string_view spelling) {
        const bool found = at < definition.size() && definition[at].is(spelling);
        at += found ? 1 : 0;
        return found;
    };
    const auto fail = [&](std::string_view expected) {
        failKernel(definition[at - 1].end(), fmt::format("expected {} in the parameters of the macro '{}'",
                                                         expected, definition[0].text));
    };
    if (accept(")"))
        return at;
    do {
        std::string_view name = "__VA_ARGS__";
        const bool named = at < definition.size() && definition[at].isIdentifier();
        if (named)
            name = definition[at++].text;
        macro.variadic = accept("...");
        if (!named && !macro.variadic)
            fail("a name");
        if (macro.parameters.size() == limits::kernelNesting)
            fail(fmt::format("at most {} names", limits::kernelNesting));
        if (contains(macro.parameters, name))
            fail(fmt::format("only one '{}'", name));
        macro.parameters.push_back(name);
    } while (!macro.variadic && accept(","));
    if (!accept(")"))
        fail("')'");
    return at;
}

void Macros::define(TokenSpan definition) {
    const Token& name = definition[0];
    if (name.is("defined"))
        failKernel(name.where(), "'defined' cannot be the name of a macro");
    Macro macro;
    macro.takesArguments = definition.size() > 1 && definition[1].is("(") && !definition[1].spaceBefore;
    const TokenSpan body = definition.subspan(macro.takesArguments ? readParameters(definition, macro) : 1);
    macro.body.assign(body.begin(), body.end());
    for (std::size_t i = 0; i < body.size(); ++i) {
        const bool last = i + 1 == body.size();
        if (body[i].is("##") && (i == 0 || last))
            failKernel(body[i].where(), "'##' needs a token on each side to join");
        if (body[i].is("#") && macro.takesArguments &&
            (last || !contains(macro.parameters, body[i + 1].text)))
            failKernel(body[i].where(), "'#' must be followed by a parameter of the macro");
    }
    const auto old = macros_.find(name.text);
    if (old != macros_.end() &&
        (old->second.parameters != macro.parameters ||
         !std::ranges::equal(old->second.body, body, {}, &Token::text, &Token::text))) {
        const std::string message = fmt::format("the macro '{}' is defined again, differently", name.text);
        if (language_ == Language::Glsl)
            failKernel(name.where(), message + "; #undef it first, or put the definition under #ifndef");
        warnings_.push_back({Severity::Warning, name.where(), message});
    }
    macros_[name.text] = std::move(macro);
}

bool Macros::isDefined(std::string_view name) const {
    return macros_.contains(name) || isOneOf(name, {"__LINE__", "__FILE__", "__COUNTER__", "__has_include"});
}

void Macros::expand(TokenSpan tokens, TokenList& result, bool inCondition) {
    Input input(tokens);
    while (input.peek() != nullptr) {
        Token token = input.take();
        const auto found =
            token.isIdentifier() && !token.neverExpands ? macros_.find(token.text) : macros_.end();
        if (found == macros_.end()) {
            expandBuiltIn(token);
            result.push_back(token);
            if (inCondition && token.is("defined"))
                for (int count = input.nextIs("(") ? 2 : 1; count > 0 && input.peek() != nullptr; --count)
                    result.push_back(input.take());
            continue;
        }
        Macro& macro = found->second;
        token.neverExpands = macro.expanding;
        if (token.neverExpands || (macro.takesArguments && !input.nextIs("("))) {
            result.push_back(token);
            continue;
        }
        const auto arguments =
            macro.takesArguments ? readArguments(token, macro, input) : std::vector<TokenList>();
        input.push(macro, substitute(token, macro, arguments));
    }
}

void Macros::expandBuiltIn(Token& token) {
    if (!token.text.starts_with("__") || !isOneOf(token.text, {"__LINE__", "__FILE__", "__COUNTER__"}))
        return;
    if (token.is("__FILE__") && language_ == Language::Glsl) {
        token.kind = Token::Kind::Number;
        token.text = "0"; // GLSL numbers its source strings.
    } else if (token.is("__FILE__")) {
        spend(token.file->size(), token);
        token.kind = Token::Kind::String;
        token.text = store_.keep(quoted(*token.file));
    } else {
        token.kind = Token::Kind::Number;
        token.text = store_.keep(std::to_string(token.is("__LINE__") ? token.line + lineShift : counter_++));
    }
}

std::vector<TokenList> Macros::readArguments(const Token& name, const Macro& macro, Input& input) {
    std::vector<TokenList> arguments(1);
    input.take();
    for (int depth = 0;;) {
        if (input.peek() == nullptr)
            failKernel(name.where(),
                       fmt::format("the arguments of the macro '{}' lack their ')'", name.text));
        Token token = input.take();
        spend(1, name);
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        if (depth < 0)
            break;
        if (token.isIdentifier())
            if (const auto found = macros_.find(token.text); found != macros_.end())
                token.neverExpands |= found->second.expanding;
        if (depth == 0 && token.is(",") && !(macro.variadic && arguments.size() == macro.parameters.size()))
            arguments.emplace_back();
        else
            arguments.back().push_back(token);
    }
    const std::size_t wanted = macro.parameters.size();
    if (wanted == 0 && arguments.size() == 1 && arguments[0].empty())
        arguments.clear();
    if (macro.variadic && arguments.size() + 1 == wanted)
        arguments.emplace_back();
    if (arguments.size() != wanted) {
        const std::size_t least = wanted - (macro.variadic ? 1 : 0);
        failKernel(name.where(), fmt::format("the macro '{}' takes {}{} argument{}, not {}", name.text,
                                             macro.variadic ? "at least " : "", least, least == 1 ? "" : "s",
                                             arguments.size()));
    }
    return arguments;
}

TokenList Macros::substitute(const Token& name, const Macro& macro, const std::vector<TokenList>& arguments) {
    if (++depth_ > limits::kernelNesting)
        failKernel(name.where(),
                   fmt::format("macro calls are nested more than {} deep", limits::kernelNesting));
    const auto parameterOf = [&](const Token& token) -> std::size_t {
        return std::ranges::find(macro.parameters, token.text) - macro.parameters.begin();
    };
    // Each argument is expanded once, so that a `__COUNTER__` in it has one value.
    std::vector<std::optional<TokenList>> expanded(arguments.size());
    const TokenList& body = macro.body;
    TokenList result;
    bool hasLeft = false; // An empty argument gives `##` nothing to join.
    for (std::size_t i = 0; i < body.size(); ++i) {
        if (body[i].is("##"))
            continue;
        const bool joinsLeft = i > 0 && body[i - 1].is("##");
        const bool joinsRight = i + 1 < body.size() && body[i + 1].is("##");
        const bool spaceBefore = body[i].spaceBefore;
        const std::size_t parameter = parameterOf(body[i]);
        Token single = placedAt(body[i], name);
        TokenSpan piece(&single, 1);
        if (macro.takesArguments && body[i].is("#")) {
            single = stringise(name, arguments[parameterOf(body[++i])]);
        } else if (parameter < arguments.size() && (joinsLeft || joinsRight)) {
            piece = arguments[parameter];
        } else if (parameter < arguments.size()) {
            auto& slot = expanded[parameter];
            if (!slot)
                expand(arguments[parameter], slot.emplace());
            piece = *slot;
        }
        spend(piece.size() + 1, name);
        const std::size_t start = result.size();
        const bool gives = !piece.empty();
        if (joinsLeft && hasLeft) {
            // `, ## __VA_ARGS__` drops the comma if there are no further arguments.
            if (macro.variadic && parameter + 1 == arguments.size() && result.back().is(",")) {
                if (!gives) {
                    result.pop_back();
                    hasLeft = false;
                }
            } else if (gives) {
                result.back() = paste(result.back(), piece[0]);
                piece = piece.subspan(1);
            }
        }
        result.insert(result.end(), piece.begin(), piece.end());
        if (!joinsLeft && gives)
            result[start].spaceBefore = spaceBefore;
        hasLeft = gives || (joinsLeft && hasLeft);
    }
    spend(1, name);
    if (!result.empty())
        result.front().spaceBefore = name.spaceBefore;
    --depth_;
    return result;
}

Token Macros::stringise(const Token& name, const TokenList& argument) {
    for (const Token& token : argument)
        spend(token.text.size(), name);
    return placedAt({.text = store_.keep(quoted(spell(argument))), .kind = Token::Kind::String}, name);
}

Token Macros::paste(const Token& left, const Token& right) {
    spend(left.text.size() + right.text.size(), left);
    std::string text = fmt::format("{}{}", left.text, right.text);
    const TokenList joined = text.starts_with("/*") ? TokenList() : lex(std::move(text), *left.file, store_);
    if (joined.size() != 1)
        failKernel(left.where(),
                   fmt::format("'##' cannot join '{}' and '{}' into one token", left.text, right.text));
    Token token = placedAt(joined[0], left);
    token.spaceBefore = left.spaceBefore;
    return token;
}

void Macros::spend(std::size_t work, const Token& at) {
    work_ += work;
    if (work_ > limits::macroTokens)
        failKernel(at.where(),
                   fmt::format("macros expand to more than {} tokens", formatCount(limits::macroTokens)));
}

} // namespace gpulab::pp
