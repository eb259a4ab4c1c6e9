#include "model/line_diff.h"

#include <dtl/dtl.hpp>

namespace gpulab {

std::vector<DiffLine> diffLines(const Names& before, const Names& after, std::size_t mostEdits) {
    const std::size_t head = std::ranges::mismatch(before, after).in1 - before.begin();
    std::size_t tail = 0;
    while (head + tail < std::min(before.size(), after.size()) &&
           before[before.size() - 1 - tail] == after[after.size() - 1 - tail])
        ++tail;
    const auto middle = [&](const Names& lines) {
        return Names(lines.data() + head, lines.data() + lines.size() - tail);
    };
    dtl::Diff<std::string> search(middle(before), middle(after));
    search.compose();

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
    if (static_cast<std::size_t>(search.getEditDistance()) <= mostEdits)
        for (const auto& [line, edit] : search.getSes().getSequence())
            if (edit.type == dtl::SES_COMMON) {
                editUpTo(head + edit.beforeIdx - 1, head + edit.afterIdx - 1);
                keep(1);
            }
    editUpTo(before.size() - tail, after.size() - tail);
    keep(tail);
    return diff;
}

} // namespace gpulab
