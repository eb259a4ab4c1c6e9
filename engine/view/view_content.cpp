#include "view/view_content.h"

#include <fmt/core.h>

#include <algorithm>

namespace gpulab {
namespace {

Rows rowsOf(const Data& data, std::size_t first, std::size_t count) {
    Shape shape = data.shape;
    first = std::min(first, shape.count - 1);
    shape.count = std::min(count, shape.count - first);
    Rows rows{first, Data(shape)};
    std::memcpy(rows.elements.bytes.data(), data.bytes.data(), shape.headerBytes());
    std::memcpy(rows.elements.at(0), data.at(first), shape.count * shape.element.size);
    return rows;
}

} // namespace

ViewUpdate ViewContent::update(const Source& source, const Source& minus, const Selection& selection,
                               const Excerpt& excerpt) {
    const bool changed = source != source_ || minus != minus_ || selection != selection_;
    Grid grid = gridOf(*source, selection.field, selection.width, selection.layer);
    if (changed) {
        source_ = source;
        minus_ = minus;
        selection_ = selection;
        excerpt_.reset();
        difference_.reset();
        problem_.clear();
        if (minus) {
            const Grid other = gridOf(*minus, selection.field, selection.width, selection.layer);
            if (other.width == grid.width && other.count == grid.count)
                difference_ = std::make_shared<Data>(difference(grid, other));
            else
                problem_ = fmt::format("A difference needs equal sizes: this is {}x{}, the other {}x{}.",
                                       grid.width, grid.height, other.width, other.height);
        }
    }
    const Data& shown = difference_ ? *difference_ : *source;
    if (difference_)
        grid = gridOf(shown);

    ViewUpdate update{problem_};
    if (changed)
        update.summary = {shown.shape, grid.width, grid.height, statisticsOf(grid)};
    if (excerpt.image && !(excerpt_ && excerpt_->image))
        update.overview = patchOf(grid, overviewRegion(grid.width, grid.height, overviewSide));
    if (excerpt != excerpt_) {
        if (excerpt.detail)
            update.detail = patchOf(grid, *excerpt.detail);
        if (excerpt.plotBins > 0)
            update.plot = plotOf(grid, excerpt.first, excerpt.count, excerpt.plotBins);
        else if (excerpt.count > 0)
            update.rows = rowsOf(shown, excerpt.first, excerpt.count);
    }
    excerpt_ = excerpt;
    return update;
}

} // namespace gpulab
