#include "compiler/instrument/print_calls.h"

#include "compiler/instrument/print_format.h"

namespace gpulab {

PrintCalls::PrintCalls(std::string_view text, const Names& names) : text_(text), tokens_(tokenize(text)) {
    for (std::size_t i = 1; i + 1 < tokens_.size(); ++i) {
        const Token& token = tokens_[i];
        if (token.directive != 0)
            continue;
        if (token.kind == Token::Kind::String)
            addString(i);
        else if (contains(names, token.text) && tokens_[i + 1] == "(")
            addCall(i);
    }
}

void PrintCalls::addCall(std::size_t name) {
    PrintCall call{.name = name, .close = closingBracket(tokens_, name + 1)};
    call.isAssert = tokens_[name] == "assert";
    if (call.close == tokens_.size())
        return;
    for (std::size_t i = name + 2; i < call.close; ++i)
        if (tokens_[i] == "(" || tokens_[i] == "[")
            i = closingBracket(tokens_, i);
        else if (tokens_[i] == ",")
            call.ends.push_back(i);
    if (call.close > name + 2)
        call.ends.push_back(call.close);
    calls_.push_back(std::move(call));
}

void PrintCalls::addString(std::size_t index) {
    const Token& token = tokens_[index];
    const Token& before = tokens_[index - 1];
    const bool continues = before.kind == Token::Kind::String && before.directive == 0;
    std::string number = continues ? "" : fmt::format(" {}u ", firstPrintString + strings_.size());
    if (!continues)
        strings_.emplace_back();
    strings_.back() += unquoteLiteral(token.text);
    numberedStrings_.push_back({token.offset, token.text.size(), std::move(number)});
}

std::string
PrintCalls::rewrite(const std::function<PrintSpelling(const PrintCall&, std::size_t index)>& spell) const {
    std::vector<Splice> splices = numberedStrings_;
    const auto replace = [&](std::size_t token, const std::string& text) {
        splices.push_back({tokens_[token].offset, tokens_[token].text.size(), text});
    };
    for (std::size_t index = 0; index < calls_.size(); ++index) {
        const PrintCall& call = calls_[index];
        const PrintSpelling spelling = spell(call, index);
        replace(call.name, spelling.open);
        replace(call.name + 1, "");
        for (std::size_t i = 0; i + 1 < call.ends.size(); ++i)
            replace(call.ends[i], spelling.between(i + 1));
        replace(call.close, spelling.close);
    }
    return applySplices(text_, splices);
}

} // namespace gpulab
