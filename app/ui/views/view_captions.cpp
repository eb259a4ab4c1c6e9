#include "ui/views/view_context.h"

namespace gpulab {
namespace {

std::string sizeText(const ResourceInfo& resource) {
    const Shape& shape = resource.shape;
    if (shape.kind == TextureKind::Volume)
        return fmt::format("{}x{}x{} {}", shape.width, shape.height, shape.layers, resource.typeName);
    if (shape.layers > 1)
        return fmt::format("{} {} of {}x{} {}", shape.layers, isCube(shape.kind) ? "faces" : "layers",
                           shape.width, shape.height, resource.typeName);
    return resource.isTexture ? fmt::format("{}x{} {}", shape.width, shape.height, resource.typeName)
                              : fmt::format("{} x {}", formatCount(shape.count), resource.typeName);
}

/// Names the member of a struct that the figures are about.
std::string fieldText(const ViewContext& view, const ResourceInfo& resource) {
    const std::vector<Field> fields = fieldsOf(resource.shape.element);
    return fields.size() > 1
               ? ", " + fields[std::min(view.data.request.selection.field, fields.size() - 1)].path + ":"
               : "";
}

std::string allStatistics(const ViewContext& view, const ResourceInfo& resource) {
    if (const CaptureReport* capture = view.session.capture(view.settings.probe))
        return fmt::format("The pass {}: {}\n{} vertices captured, with room for {}", capture->pass,
                           join(captureText(*capture), ", "), formatCount(capture->vertices),
                           formatCount(resource.shape.count));
    const std::vector<ChannelStatistics>& channels = view.summary().statistics.channels;
    std::string text = sizeText(resource) + fieldText(view, resource);
    for (std::size_t c = 0; c < channels.size(); ++c)
        text += fmt::format("\n{}min {:.10g}   max {:.10g}   sum {}",
                            channels.size() > 1 ? fmt::format("{}: ", "xyzw"[c]) : "", channels[c].min,
                            channels[c].max, channels[c].sum);
    return text;
}

const std::string& passBehind(const ViewContext& view) {
    const Probe& probe = view.settings.probe;
    return probe.after.empty() ? view.session.resource(probe.resource)->lastWriter : probe.after;
}

/// Whether the view is blank for want of a pass. Any content comes from a file or an earlier frame.
bool wasLeftOut(const ViewContext& view) {
    const TimingHistory& timings = view.session.timings();
    const auto isFlat = [](const ChannelStatistics& channel) { return channel.min == channel.max; };
    const auto isZero = [](const ChannelStatistics& channel) { return channel.nonZero == 0; };
    const std::vector<ChannelStatistics>& channels = view.summary().statistics.channels;
    if (!timings.shown() || !view.settings.probe.after.empty() || view.data.request.minus)
        return false;
    if (const PassTiming* writer = timings.find(passBehind(view)))
        return writer->runs == 0 && std::ranges::all_of(channels, isFlat);
    // A pass that a parameter switches off is not compiled, so what it would write is unknown.
    return std::ranges::all_of(channels, isZero) &&
           std::ranges::count(timings.shown()->passes, 0U, &PassTiming::runs) > 0;
}

/// One line if it fits `room`, or else two if that is tall enough.
Names footerLines(const ViewContext& view, const ResourceInfo& resource, ImVec2 room) {
    const Theme& theme = view.theme();
    const auto arranged = [&](const Names& parts, const char* separator, bool dispensable) {
        const std::string line = join(parts, separator);
        return textWidth(theme.small, line) <= room.x ? Names{line}
               : dispensable || room.y < theme.px(90) ? Names{parts[0]}
                                                      : parts;
    };
    if (const CaptureReport* capture = view.session.capture(view.settings.probe))
        return arranged(captureText(*capture), ", ", false);
    const std::vector<ChannelStatistics>& channels = view.summary().statistics.channels;
    Names parts{sizeText(resource) + fieldText(view, resource)};
    if (channels.size() == 1) {
        const bool whole = isInteger(resource.shape.element.scalar);
        const auto number = [&](double value) { return fmt::format("{:.{}g}", value, whole ? 10 : 6); };
        parts[0] += "   sum " + channels[0].sum;
        parts.push_back(fmt::format("min {}   max {}", number(channels[0].min), number(channels[0].max)));
    } else {
        const Display range =
            displayOf({.display = view.settings.display, .autoRange = true}, view.summary());
        parts.push_back(fmt::format("values {} to {}", shortNumber(range.low), shortNumber(range.high)));
    }
    // A second line would make one picture smaller than its neighbours.
    return arranged(parts, "   ", resource.isTexture && view.settings.mode == ViewMode::Image);
}

/// From the fullest to the barest.
Names timeTexts(const ViewContext& view, const PassTiming& timing) {
    const bool onCpu = view.session.device() && view.session.device()->software;
    const std::string time = formatMilliseconds(timing.ms) + (onCpu ? " CPU" : "");
    const std::string qualified =
        time + (timing.runs > 1 ? fmt::format(", all {} runs", formatCount(timing.runs)) : "") +
        (timing.guarded ? ", guarded" : "");
    return {timing.name + "  " + qualified, qualified, time};
}

} // namespace

Footer::Footer(const ViewContext& view, const ResourceInfo& resource, bool timed, Box& box)
    : timing(timed ? view.session.timings().findWork(passBehind(view)) : nullptr) {
    const Theme& theme = view.theme();
    // Room for a stand-in, so that the layout holds still while the time changes.
    const float timeWidth = timing
                                ? textWidth(theme.small, timeTexts(view, {.name = timing->name,
                                                                          .runs = timing->runs,
                                                                          .guarded = timing->guarded})[0]) +
                                      theme.px(14)
                                : 0;
    lines = footerLines(view, resource, box.size() - ImVec2(theme.px(16) + timeWidth, 0));
    inside =
        box.cutBottom(fontSize(theme.small) * lines.size() + theme.px(7)).inset(theme.px(8), theme.px(3));
}

void Footer::draw(const ViewContext& view, const ResourceInfo& resource) const {
    const Theme& theme = view.theme();
    if (inside.empty())
        return;
    if (!view.readout.empty())
        return drawText(theme.smallMono, inside.min, theme.colours.text,
                        elide(theme.smallMono, view.readout, inside.width()));
    const auto top = [&](std::size_t line) { return inside.min.y + line * fontSize(theme.small); };
    for (std::size_t i = 0; i < lines.size(); ++i)
        drawText(theme.small, {inside.min.x, top(i)}, theme.colours.dimText,
                 elide(theme.small, lines[i], inside.width()));
    const Names times = timing ? timeTexts(view, *timing) : Names{};
    ImGui::SetCursorScreenPos(inside.min);
    ImGui::Dummy(inside.size());
    tooltip(theme, allStatistics(view, resource) + (timing ? "\nThe pass " + times[0] : ""));
    for (const std::string& time : times)
        for (std::size_t i = lines.size(); i-- > 0;)
            if (textWidth(theme.small, lines[i] + time) + theme.px(10) <= inside.width())
                return drawText(theme.small, {inside.max.x, top(i)}, theme.colours.text, time, {1, 0});
}

void drawBadges(const ViewContext& view, const Box& box) {
    const Theme& theme = view.theme();
    const LessonSession& session = view.session;
    // A plot has its axis on the left, and a table its indices.
    const bool right = view.settings.mode == ViewMode::Table || view.settings.mode == ViewMode::Plot;
    ImVec2 next{right ? box.max.x : box.min.x, box.min.y};
    // In a small view the picture matters more, until the pointer asks.
    const bool isTight =
        box.height() < theme.px(170) && !box.contains(ImGui::GetMousePos()) && !view.shell.exporting;
    const auto note = [&](const std::string& text, ImU32 colour) {
        if (isTight && next.y > box.min.y)
            return;
        drawBadge(theme, next, ImVec2(right, 0), elide(theme.small, text, box.width() - theme.px(12)),
                  colour);
        next.y += fontSize(theme.small) + theme.px(9);
    };
    const CaptureReport* capture = session.capture(view.settings.probe);
    if (capture && capture->overflow && session.problems.showsMistake())
        note(fmt::format("full after {} vertices", formatCount(capture->vertices)), badgeAmber);
    else if (session.stale())
        note(!session.problems.showsMistake() ? "stale: last good result"
             : session.hasGraph()             ? "incomplete: a node made a mistake"
                                              : "at fault: see Problems",
             badgeAmber);
    else if (wasLeftOut(view))
        note("no pass that ran writes this", badgeAmber);
    for (const std::string& text : view.notes)
        note(text, badgeAmber);
    const Statistics& statistics = view.summary().statistics;
    if (!view.data.content.problem.empty()) {
        note(view.data.content.problem, badgeAmber);
    } else if (view.data.request.minus) {
        std::uint64_t differing = 0;
        for (const ChannelStatistics& channel : statistics.channels)
            differing += channel.nonZero;
        const Probe& minus = *view.data.request.minus;
        const std::string other = minus.after == pinnedMoment ? "the pinned version" : minus.resource;
        note(differing ? fmt::format("{} numbers differ from {}", formatCount(differing), other)
                       : "identical to " + other,
             IM_COL32_WHITE);
    }
    const bool counted = view.settings.mode == ViewMode::Wireframe; // It has notes of its own.
    if (statistics.nans > 0 && !counted)
        note(formatCount(statistics.nans) + " NaN", IM_COL32(255, 110, 255, 255));
    if (statistics.infinities > 0 && !counted)
        note(formatCount(statistics.infinities) + " Inf", infinityColour);
}

} // namespace gpulab
