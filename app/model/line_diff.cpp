#include "model/line_diff.h"

#include <span>

namespace gpulab {
namespace {

using Lines = std::span<const std::string>;
using Match = std::pair<std::size_t, std::size_t>;

/// A longest common subsequence, by Myers's method: `reach[d][i]` is how far into `a` a path of d edits gets
/// on which i of them are removals. Empty if there is none within `mostEdits`.
std::vector<Match> commonLines(Lines a, Lines b, std::size_t mostEdits) {
    std::vector<std::vector<std::size_t>> reach;
    const auto byAddition = [&](std::size_t d, std::size_t i) {
        return i == 0 || (i < d && reach[d - 1][i] > reach[d - 1][i - 1]);
    };
    const auto afterEdit = [&](std::size_t d, std::size_t i) {
        return d == 0 ? 0 : byAddition(d, i) ? reach[d - 1][i] : reach[d - 1][i - 1] + 1;
    };
    const auto inB = [](std::size_t x, std::size_t d, std::size_t i) { return x + (d - i) - i; };
    const auto traceBack = [&](std::size_t d, std::size_t i) {
        std::vector<Match> matches;
        for (;; --d) {
            for (std::size_t x = reach[d][i]; x > afterEdit(d, i); --x)
                matches.emplace_back(x - 1, inB(x - 1, d, i));
            if (d == 0)
                return std::vector<Match>(matches.rbegin(), matches.rend());
            i -= byAddition(d, i) ? 0 : 1;
        }
    };

    for (std::size_t d = 0; d <= mostEdits; ++d) {
        reach.emplace_back(d + 1);
        for (std::size_t i = 0; i <= d; ++i) {
            std::size_t x = afterEdit(d, i);
            while (x < a.size() && inB(x, d, i) < b.size() && a[x] == b[inB(x, d, i)])
                ++x;
            reach[d][i] = x;
            if (x >= a.size() && inB(x, d, i) >= b.size())
                return traceBack(d, i);
        }
    }
    return {};
}

} // namespace

std::vector<DiffLine> diffLines(const Names& before, const Names& after, std::size_t mostEdits) {
    const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
    std::size_t tail = 0;
    while (head + tail < std::min(before.size(), after.size()) &&
           before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
        ++tail;
    const auto middle = [&](const Names& lines) {
        return Lines(lines).subspan(head, lines.size() - head - tail);
    };

    std::vector<DiffLine> diff;
    std::size_t x = 0;
    std::size_t y = 0;
    const auto editUpTo = [&](std::size_t endX, std::size_t endY) {
        while (x < endX)
            diff.push_back({DiffLine::Kind::Removed, x++, y});
        while (y < endY)
            diff.push_back({DiffLine::Kind::Added, x, y++});
    };
    const auto keep = [&](std::size_t count) {
        while (count-- > 0)
            diff.push_back({DiffLine::Kind::Same, x++, y++});
    };
    keep(head);
    for (const auto& [inBefore, inAfter] : commonLines(middle(before), middle(after), mostEdits)) {
        editUpTo(head + inBefore, head + inAfter);
        keep(1);
    }
    editUpTo(before.size() - tail, after.size() - tail);
    keep(tail);
    return diff;
}

} // namespace gpulab
