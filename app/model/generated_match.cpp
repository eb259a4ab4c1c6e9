#include "model/generated_match.h"

#include <climits>
#include <tuple>

namespace gpulab {

std::optional<GeneratedMatch> matchGenerated(const std::vector<GeneratedGlsl>& generated,
                                             const Location& cursor, const std::string& preferred) {
    // Attributes and comments stand above what they describe, so lines below count as nearer.
    const auto distance = [&](const Location& origin) {
        return origin.line == 0 || origin.file != cursor.file ? INT_MAX
               : origin.line >= cursor.line                   ? 2 * (origin.line - cursor.line)
                                                              : 6 * (cursor.line - origin.line) - 1;
    };
    std::optional<GeneratedMatch> best;
    std::tuple bestRank{INT_MAX, false};
    for (std::size_t index = 0; index < generated.size(); ++index) {
        const std::vector<Location>& origins = generated[index].origins;
        GeneratedMatch match{index};
        int nearest = INT_MAX;
        for (const Location& origin : origins)
            nearest = std::min(nearest, distance(origin));
        const std::tuple rank{nearest, generated[index].name != preferred};
        if (rank >= bestRank)
            continue;
        for (std::size_t line = 0; line < origins.size(); ++line)
            if (distance(origins[line]) == nearest)
                match.lines.push_back(static_cast<int>(line));
        best = std::move(match);
        bestRank = rank;
    }
    return best;
}

} // namespace gpulab
