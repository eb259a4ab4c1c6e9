#include "ui/palette/fuzzy.h"

#include <cctype>

namespace gpulab {
namespace {

constexpr int noMatch = -1'000'000;
constexpr int wordStartBonus = 8;
constexpr int runBonus = 10;
constexpr int gapPenalty = 3;
constexpr int wordEndBonus = 3;

bool continuesCharacter(char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0) == 0x80;
}

bool isSeparator(char byte) {
    return static_cast<unsigned char>(byte) < 0x80 && std::isalnum(byte) == 0;
}

bool startsWord(std::string_view text, std::size_t at) {
    const auto within = [](char byte, char first, char last) { return byte >= first && byte <= last; };
    return at == 0 || isSeparator(text[at - 1]) ||
           (within(text[at - 1], 'a', 'z') && within(text[at], 'A', 'Z'));
}

/// The best of all placings: taking each character's first occurrence would miss "Save all" for "sa al".
std::optional<FuzzyMatch> matchWord(const std::string& word, std::string_view text) {
    const std::string lower = toLower(text);
    struct Cell {
        int score = noMatch;
        std::size_t previous = 0;
    };
    std::vector cells(word.size(), std::vector<Cell>(text.size()));
    for (std::size_t i = 0; i < word.size(); ++i) {
        Cell afterGap{i == 0 ? 0 : noMatch};
        for (std::size_t at = 0; at < text.size(); ++at) {
            if (i > 0 && at > 1 && !continuesCharacter(word[i]) &&
                cells[i - 1][at - 2].score - gapPenalty > afterGap.score)
                afterGap = {cells[i - 1][at - 2].score - gapPenalty, at - 2};
            if (lower[at] != word[i])
                continue;
            Cell& cell = cells[i][at] = afterGap;
            if (i > 0 && at > 0 && cells[i - 1][at - 1].score + runBonus >= cell.score)
                cell = {cells[i - 1][at - 1].score + runBonus, at - 1};
            cell.score += startsWord(text, at) ? wordStartBonus + (at == 0) : 0;
            if (i + 1 == word.size() && (at + 1 == text.size() || isSeparator(text[at + 1])))
                cell.score += wordEndBonus;
        }
    }
    const auto best = std::ranges::max_element(cells.back(), {}, &Cell::score);
    if (best->score < noMatch / 2)
        return std::nullopt;
    FuzzyMatch match{best->score};
    auto at = static_cast<std::size_t>(best - cells.back().begin());
    for (std::size_t i = word.size(); i-- > 0; at = cells[i][at].previous)
        match.matched.push_back(at);
    return match;
}

} // namespace

std::optional<FuzzyMatch> fuzzyMatch(std::string_view query, std::string_view text) {
    FuzzyMatch all;
    for (const std::string& word : split(toLower(query), ' ')) {
        if (word.empty())
            continue;
        const auto match = word.size() <= text.size() ? matchWord(word, text) : std::nullopt;
        if (!match)
            return std::nullopt;
        all.score += match->score;
        all.matched.insert(all.matched.end(), match->matched.begin(), match->matched.end());
    }
    std::ranges::sort(all.matched);
    all.matched.erase(std::unique(all.matched.begin(), all.matched.end()), all.matched.end());
    return all;
}

} // namespace gpulab
