#pragma once

#include "view/patch.h"
#include "view/statistics.h"

#include <memory>

namespace gpulab {

/// Which numbers of a resource a view looks at.
struct Selection {
    std::size_t field = 0;
    int width = 0;
    int layer = 0; ///< Negative for all, as a contact sheet.
    // Of a volume:
    int axis = 2;          ///< The one along which `layer` counts.
    bool projects = false; ///< Shows the largest value along it.
    bool operator==(const Selection&) const = default;
};

/// What a view can show of them right now. Its cost follows the screen, not the resource.
struct Excerpt {
    bool image = false;
    std::optional<Region> detail; ///< The visible part, where the overview is too coarse.
    std::size_t first = 0;        ///< Elements for a table or a plot.
    std::size_t count = 0;
    std::size_t plotBins = 0; ///< 0 for a table.
    bool operator==(const Excerpt&) const = default;
};

/// The longest side of an overview.
constexpr int overviewSide = 1024;

struct ViewSummary {
    Shape shape;
    int width = 0; ///< Of the selection as an image.
    int height = 0;
    Statistics statistics;
};

struct Rows {
    std::size_t first = 0;
    Data elements;
};

/// News for a view. What is absent has not changed.
struct ViewUpdate {
    std::string problem; ///< Why there is nothing to show, or no difference.
    std::optional<ViewSummary> summary;
    std::optional<Patch> overview;
    std::optional<Patch> detail;
    std::optional<Rows> rows;
    std::optional<Plot> plot;
};

/// Cuts a view's excerpts from host copies of resources, and remembers what it has already given.
class ViewContent {
public:
    using Source = std::shared_ptr<const Data>;

    /// With `minus`, the view shows the difference from it.
    ViewUpdate update(const Source& source, const Source& minus, const Selection& selection,
                      const Excerpt& excerpt);

private:
    Source source_;
    Source minus_;
    std::array<Source, 2> turned_; ///< Those two, as the selection looks at a volume.
    Source difference_;
    Source sheet_;
    std::string problem_;
    Selection selection_;
    std::optional<Excerpt> excerpt_;
};

} // namespace gpulab
