#include "compiler/glsl/token_editor.h"
#include "base/text.h"

namespace gpulab {

std::size_t TokenEditor::find(std::size_t from, std::initializer_list<std::string_view> words) const {
    for (; from < tokens_.size() && !isOneOf(at(from), words); ++from)
        if (isOneOf(at(from), {"(", "[", "{"}))
            from = closingBracket(tokens_, from);
    return std::min(from, tokens_.size());
}

std::size_t TokenEditor::startOfDeclaration(std::size_t i) const {
    while (i > 0 && !isOneOf(at(i - 1), {";", "{", "}"}) && tokens_[i - 1].directive == 0)
        --i;
    return i;
}

std::string TokenEditor::spell(std::size_t first, std::size_t end) const {
    if (first >= end || end > tokens_.size())
        return "";
    return replaceAll(before_.substr(tokens_[first].offset, tokens_[end - 1].end() - tokens_[first].offset),
                      "\n", " ");
}

void TokenEditor::erase(std::size_t first, std::size_t end) {
    for (; first < std::min(end, tokens_.size()); ++first)
        edits_[first].clear();
}

std::vector<TokenEditor::Qualifier> TokenEditor::qualifiers() const {
    std::vector<Qualifier> found;
    for (std::size_t i = 0; i < tokens_.size(); ++i) {
        const std::size_t close = at(i) == "layout" && at(i + 1) == "(" ? closingBracket(tokens_, i + 1) : 0;
        for (std::size_t name = i + 2; name < close && close < tokens_.size(); name = found.back().end + 1)
            found.push_back({name, find(name, {",", ")"}), i, close + 1});
        i = close < tokens_.size() ? std::max(i, close) : close;
    }
    return found;
}

void TokenEditor::apply() {
    if (edits_.empty())
        return;
    bool keepsOne = false;
    for (const Qualifier& each : qualifiers()) {
        const bool isFirst = each.name == each.layout + 2;
        const bool isErased = edits_.contains(each.name) && edits_[each.name].empty();
        keepsOne &= !isFirst;
        if (!isFirst && (isErased || !keepsOne))
            erase(each.name - 1, each.name);
        keepsOne |= !isErased;
        if (!keepsOne && each.end + 1 == each.after)
            erase(each.layout, each.after);
    }
    std::vector<Splice> splices;
    for (auto& [i, text] : edits_) {
        if (i >= tokens_.size())
            continue;
        text.resize(std::max(text.size(), at(i).size()), ' ');
        splices.push_back({tokens_[i].offset, at(i).size(), text});
    }
    code_.text = applySplices(before_, splices);
}

} // namespace gpulab
