#include "model/view.h"

#include <atomic>

namespace gpulab {

ViewSettings settingsFor(const ViewSpec& spec) {
    ViewSettings settings{.probe = spec.probe,
                          .mode = spec.mode,
                          .selection = {.layer = spec.layer, .axis = spec.axis, .projects = spec.projects}};
    // As the worker assumes for its first answer, so that it sends nothing twice.
    settings.excerpt.image = spec.mode.value_or(ViewMode::Image) == ViewMode::Image;
    settings.display.map = static_cast<ColourMap>(spec.colourMap);
    if (spec.range) {
        settings.display.low = (*spec.range)[0];
        settings.display.high = (*spec.range)[1];
    }
    if (spec.range || spec.autoRange)
        settings.autoRange = spec.autoRange;
    return settings;
}

void chooseDefaults(ViewSettings& settings, const ResourceInfo& resource) {
    if (Selection& selection = settings.selection; !settings.mode && selection.layer == 0)
        selection.layer = resource.shape.kind == TextureKind::Cube ? allLayers
                          : resource.shape.kind == TextureKind::Volume
                              ? resource.shape.sides()[selection.axis] / 2
                              : 0;
    if (!settings.mode)
        settings.mode = resource.shape.width > 0 ? ViewMode::Image : ViewMode::Table;
    if (!settings.autoRange) {
        settings.autoRange =
            !resource.isTexture || isInteger(resource.shape.element.scalar) || resource.typeName == "depth";
        if (!resource.isTexture && resource.shape.width == 0 && settings.display.map == ColourMap::Grey)
            settings.display.map = ColourMap::Heat;
    }
}

std::optional<Probe> subtracted(const ViewSettings& view, const std::vector<ViewSettings>& views) {
    if (view.compare != ViewSettings::Compare::Difference || view.other >= views.size())
        return std::nullopt;
    return views[view.other].probe;
}

const CaptureReport* captureOf(const std::vector<CaptureReport>& reports, const Probe& probe) {
    const CaptureReport* found = nullptr;
    for (const CaptureReport& report : reports)
        if (report.buffer == probe.resource && !(found && found->pass == probe.after))
            found = &report;
    return found;
}

void ViewData::apply(const ViewRequest& answered, ViewUpdate update, bool stale) {
    // Versions are never reused, so a texture cannot mistake another lesson's patch for its own.
    // An export counts too, on its own thread.
    static std::atomic<std::uint64_t> versions = 0;
    const bool failed = !update.problem.empty() && !update.summary && !answered.minus;
    if (failed && stale && content.summary && request.probe == answered.probe)
        return;
    request = answered;
    if (failed || update.summary)
        content = {.summary = std::move(update.summary)};
    content.problem = std::move(update.problem);
    if (update.overview) {
        content.overview = std::move(update.overview);
        overviewVersion = ++versions;
    }
    if (update.detail) {
        content.detail = std::move(update.detail);
        detailVersion = ++versions;
    }
    if (update.rows) {
        content.rows = std::move(update.rows);
        rowsVersion = ++versions;
    }
    if (update.plot)
        content.plot = std::move(update.plot);
}

Display displayOf(const ViewSettings& settings, const ViewSummary& summary) {
    Display display = settings.display;
    if (!settings.autoRange.value_or(false) && settings.compare != ViewSettings::Compare::Difference)
        return display;
    const std::vector<ChannelStatistics>& channels = summary.statistics.channels;
    const std::size_t first = std::min<std::size_t>(std::max(display.channel, 0), channels.size() - 1);
    const std::size_t end = display.channel >= 0 ? first + 1 : std::min<std::size_t>(channels.size(), 3);
    display.low = channels[first].min;
    display.high = channels[first].max;
    for (std::size_t c = first; c < end; ++c) {
        display.low = std::min(display.low, channels[c].min);
        display.high = std::max(display.high, channels[c].max);
    }
    if (display.map == ColourMap::Signed) {
        display.high = std::max(-display.low, display.high);
        display.low = -display.high;
    }
    if (display.low == display.high) {
        display.low = std::min(0.0, display.low);
        display.high = display.low == display.high ? display.low + 1 : display.high;
    }
    return display;
}

} // namespace gpulab
