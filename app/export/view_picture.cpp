#include "export/view_picture.h"

#include "view/sheet.h"
#include "view/wireframe.h"

#include <climits>
#include <cmath>

namespace gpulab {
namespace {

constexpr int plotWidth = 800;
constexpr int plotHeight = 300;
constexpr int plotMargin = 6;
constexpr int wireframeSide = 640;
constexpr Pixel paper = pixel(247, 248, 250);
constexpr Pixel axis = pixel(201, 208, 217);
constexpr Pixel onlyInk = pixel(8, 117, 101);

Data blankPicture(int width, int height) {
    return Data(imageShape(Scalar::Unorm8, 4, width, height));
}

Data plotPicture(const Plot& plot) {
    constexpr std::array inks{pixel(200, 50, 50), pixel(40, 140, 60), pixel(40, 100, 210),
                              pixel(90, 98, 110)};
    Data picture = blankPicture(plotWidth, plotHeight);
    const auto column = [&](int x, int top, int bottom, Pixel colour) {
        for (int y = top; y <= bottom; ++y)
            storeAs(picture.at(static_cast<std::size_t>(y) * plotWidth + x), colour);
    };
    const std::array<double, 2> range = plotRange(plot);
    const auto rowOf = [&](double value) {
        // Halved, since the span of two doubles may be more than a double holds.
        const double share = (range[1] / 2 - value / 2) / (range[1] / 2 - range[0] / 2);
        return plotMargin + static_cast<int>(std::lround((share > 0 ? std::min(share, 1.0) : 0) *
                                                         (plotHeight - 1 - 2 * plotMargin)));
    };
    const std::size_t channels = plot.bins > 0 ? plot.low.size() / plot.bins : 0;
    for (int x = 0; x < plotWidth; ++x) {
        column(x, 0, plotHeight - 1, paper);
        column(x, rowOf(0), rowOf(0), axis);
        for (std::size_t channel = 0; channel < channels; ++channel) {
            const std::size_t bin = channel * plot.bins + x * plot.bins / plotWidth;
            const std::size_t before = channel * plot.bins + std::max(x - 1, 0) * plot.bins / plotWidth;
            if (std::isnan(plot.low[bin]))
                continue;
            // It reaches to the column before, so that the line has no gaps.
            column(x, rowOf(std::fmax(plot.high[bin], plot.low[before])) - 1,
                   rowOf(std::fmin(plot.low[bin], plot.high[before])) + 1,
                   channels == 1 ? onlyInk : inks.at(channel));
        }
    }
    return picture;
}

/// Paints the samples of a picture that start inside the region.
void paint(Data& picture, const Region& region, Pixel colour) {
    const auto sample = [&](int texel) { return (texel + region.step - 1) / region.step; };
    for (int y = sample(region.y); y < sample(region.y + region.height); ++y)
        for (int x = sample(region.x); x < sample(region.x + region.width); ++x)
            storeAs(picture.at(static_cast<std::size_t>(y) * picture.shape.width + x), colour);
}

Data wireframePicture(const ExportView& view, const Rows& rows) {
    constexpr int margin = 20;
    constexpr int inside = wireframeSide - 2 * margin;
    Data picture = blankPicture(wireframeSide, wireframeSide);
    paint(picture, {0, 0, wireframeSide, wireframeSide}, paper);
    paint(picture, {margin - 1, margin - 1, inside + 2, inside + 2}, axis);
    paint(picture, {margin, margin, inside, inside}, pixel(255, 255, 255));
    const Mesh mesh = view.capture ? meshOf(rows, view.capture->primitiveVertices, view.capture->vertices)
                                   : meshOf(rows, view.settings.corners, SIZE_MAX);
    constexpr double middle = wireframeSide / 2.0;
    const Drawing drawing =
        drawMesh(mesh, {wireframeSide, wireframeSide, {middle, middle}, inside / 2.0}, 1, INFINITY);
    for (std::size_t i = 0; i < drawing.ink.size(); ++i)
        for (int c = 0; c < 3; ++c) {
            char* at = picture.at(i) + c;
            storeAs(at, static_cast<std::uint8_t>(std::lerp(loadAs<std::uint8_t>(at), onlyInk >> 8 * c & 255,
                                                            drawing.ink[i] / 255.0)));
        }
    return picture;
}

} // namespace

void chooseDefaults(ExportView& view, const LessonInfo& lesson) {
    const ResourceInfo* resource = findNamed(lesson.resources, view.settings.probe.resource);
    chooseDefaults(view.settings, resource ? *resource : ResourceInfo{});
}

ViewRequest pictureRequest(const ExportView& view, int step) {
    ViewRequest request{view.settings.probe, view.minus, view.settings.selection};
    if (view.settings.mode == ViewMode::Plot)
        request.excerpt = {.count = SIZE_MAX, .plotBins = plotWidth};
    else if (view.settings.mode == ViewMode::Wireframe)
        request.excerpt = {.count = picturedVertices};
    else
        request.excerpt.detail = Region{0, 0, INT_MAX, INT_MAX, step};
    return request;
}

std::array<double, 2> plotRange(const Plot& plot) {
    double low = 0;
    double high = 0;
    for (std::size_t i = 0; i < plot.low.size(); ++i) {
        low = std::fmin(low, plot.low[i]);
        high = std::fmax(high, plot.high[i]);
    }
    return {low, high > low ? high : 1};
}

Data pictureOf(const ExportView& view, const ViewUpdate& content) {
    const bool plot = view.settings.mode == ViewMode::Plot;
    const bool wireframe = view.settings.mode == ViewMode::Wireframe;
    if (!content.problem.empty() || !content.summary ||
        (plot        ? !content.plot
         : wireframe ? !content.rows
                     : !content.detail))
        failInput({}, content.problem.empty() ? "the view has nothing to show" : content.problem);
    if (plot)
        return plotPicture(*content.plot);
    if (wireframe)
        return wireframePicture(view, *content.rows);
    const Shape& shape = content.detail->texels.shape;
    Data picture = blankPicture(shape.width, shape.height);
    std::memcpy(picture.at(0), colourise(*content.detail, displayOf(view.settings, *content.summary)).data(),
                picture.bytes.size());
    if (const std::optional<Sheet> sheet = Sheet::in(*content.summary))
        for (Region blank : sheet->blanks()) {
            blank.step = content.detail->region.step;
            paint(picture, blank, paper);
        }
    return picture;
}

Data resized(Data picture, int width, int height) {
    const auto fromWidth = static_cast<std::size_t>(picture.shape.width);
    const auto fromHeight = static_cast<std::size_t>(picture.shape.height);
    if (picture.shape.width == width && picture.shape.height == height)
        return picture;
    Data result = blankPicture(width, height);
    char* out = result.at(0);
    for (int y = 0; y < height; ++y) {
        const char* row = picture.at(y * fromHeight / height * fromWidth);
        for (int x = 0; x < width; ++x, out += sizeof(Pixel))
            std::memcpy(out, row + x * fromWidth / width * sizeof(Pixel), sizeof(Pixel));
    }
    return result;
}

} // namespace gpulab
