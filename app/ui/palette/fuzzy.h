#pragma once

#include "base/text.h"

namespace gpulab {

struct FuzzyMatch {
    int score = 0;                    ///< Higher is better. Compare only scores of one query.
    std::vector<std::size_t> matched; ///< The text's bytes that the query stands for, in rising order.
};

/// Finds each word of the query in the text, the words in any order and each one's characters in order.
/// ASCII case is ignored. Runs of characters and the starts of words score best.
std::optional<FuzzyMatch> fuzzyMatch(std::string_view query, std::string_view text);

} // namespace gpulab
