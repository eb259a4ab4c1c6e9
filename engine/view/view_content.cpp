#include "view/view_content.h"

#include "view/sheet.h"
#include "view/volume.h"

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

ViewContent::Source turned(ViewContent::Source data, const Selection& selection) {
    if (!data || data->shape.kind != TextureKind::Volume)
        return data;
    if (selection.axis != 2)
        data = std::make_shared<Data>(slicedAlong(*data, std::clamp(selection.axis, 0, 2)));
    return selection.projects ? std::make_shared<Data>(projection(*data)) : data;
}

} // namespace

ViewUpdate ViewContent::update(const Source& given, const Source& givenMinus, const Selection& selection,
                               const Excerpt& excerpt) {
    const bool changed = given != source_ || givenMinus != minus_ || selection != selection_;
    if (changed)
        turned_ = {turned(given, selection), turned(givenMinus, selection)};
    const auto& [source, minus] = turned_;
    Grid grid = gridOf(*source, selection.field, selection.width, selection.layer);
    if (changed) {
        source_ = given;
        minus_ = givenMinus;
        selection_ = selection;
        excerpt_.reset();
        difference_.reset();
        sheet_.reset();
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
    const std::optional<Sheet> sheet = selection.layer < 0 ? Sheet::of(source->shape) : std::nullopt;
    if (changed) {
        update.summary = {shown.shape, sheet ? sheet->width() : grid.width,
                          sheet ? sheet->height() : grid.height, statisticsOf(grid)};
        if (sheet) { // A difference has no layers of its own.
            update.summary->shape.height = source->shape.height;
            update.summary->shape.layers = source->shape.layers;
            update.summary->shape.kind = source->shape.kind;
        }
    }
    if (sheet && !sheet_ && (excerpt.image || excerpt.detail))
        sheet_ = std::make_shared<Data>(sheet->layOut(grid));
    const Grid image = sheet_ ? gridOf(*sheet_) : grid;
    if (excerpt.image && !(excerpt_ && excerpt_->image))
        update.overview = patchOf(image, overviewRegion(image.width, image.height, overviewSide));
    if (excerpt != excerpt_) {
        if (excerpt.detail)
            update.detail = patchOf(image, *excerpt.detail);
        if (excerpt.plotBins > 0)
            update.plot = plotOf(grid, excerpt.first, excerpt.count, excerpt.plotBins);
        else if (excerpt.count > 0)
            update.rows = rowsOf(shown, excerpt.first, excerpt.count);
    }
    excerpt_ = excerpt;
    return update;
}

} // namespace gpulab
