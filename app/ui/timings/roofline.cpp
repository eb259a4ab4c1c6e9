#include "ui/timings/roofline.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gpulab {
namespace {

/// Whole powers of ten around some values.
struct LogAxis {
    double low = INFINITY, high = -INFINITY;

    void cover(double value) {
        low = std::min(low, std::floor(std::log10(value) - 0.1));
        high = std::max(high, std::ceil(std::log10(value) + 0.1));
    }
    float shareOf(double value) const { return static_cast<float>((std::log10(value) - low) / (high - low)); }
};

struct RooflinePlot {
    Box box;
    LogAxis x, y;

    ImVec2 at(double perByte, double perSecond) const {
        return {box.min.x + box.width() * x.shareOf(perByte),
                box.max.y - box.height() * y.shareOf(perSecond)};
    }
};

bool hasPlace(const PassTiming& pass) {
    return pass.hasTime() && pass.ms > 0 && pass.bytes > 0 && pass.operations > 0;
}

/// The outermost that have a place.
std::vector<const PassTiming*> plottedPasses(const Timings& timings) {
    std::vector<const PassTiming*> plotted;
    int inside = INT32_MAX;
    for (const PassTiming& pass : timings.passes)
        if (pass.depth <= inside) {
            inside = hasPlace(pass) ? pass.depth : INT32_MAX;
            if (hasPlace(pass))
                plotted.push_back(&pass);
        }
    return plotted;
}

void drawRoofs(const Theme& theme, const RooflinePlot& plot, const Peaks& peaks) {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const Palette& colours = theme.colours;
    const double left = std::pow(10, plot.x.low), bottom = std::pow(10, plot.y.low);
    for (int power = static_cast<int>(plot.x.low); power <= plot.x.high; ++power) {
        const ImVec2 foot = plot.at(std::pow(10, power), bottom);
        list.AddLine(foot, {foot.x, plot.box.min.y}, faded(colours.border, 0.6F));
        drawText(theme.small, foot + ImVec2(0, theme.px(2)), colours.dimText,
                 fmt::format("{:g}", std::pow(10, power)), {0.5F, 0});
    }
    for (int power = static_cast<int>(plot.y.low); power <= plot.y.high; ++power) {
        const ImVec2 start = plot.at(left, std::pow(10, power));
        list.AddLine(start, {plot.box.max.x, start.y}, faded(colours.border, 0.6F));
        drawText(theme.small, start - ImVec2(theme.px(5), 0), colours.dimText,
                 formatOperationRate(std::pow(10, power)), {1, 0.5F});
    }
    const double ridge = peaks.operations / peaks.bytes, first = std::max(left, bottom / peaks.bytes);
    const std::array roof{plot.at(first, first * peaks.bytes), plot.at(ridge, peaks.operations),
                          plot.at(std::pow(10, plot.x.high), peaks.operations)};
    list.AddPolyline(roof.data(), roof.size(), colours.warning, 0, theme.px(2));
    drawText(theme.small, roof[2] - ImVec2(theme.px(4), theme.px(2)), colours.warning,
             "arithmetic: " + formatOperationRate(peaks.operations), {1, 1});
    drawText(theme.small, (roof[0] + roof[1] * 2) * (1.0F / 3) - ImVec2(theme.px(4), theme.px(2)),
             colours.warning, "memory: " + formatRate(peaks.bytes), {1, 1});
}

/// To the right of its point, or else to the left, wherever no other label is.
void drawPointLabel(const Theme& theme, const Box& plot, ImVec2 point, const std::string& text,
                    std::vector<Box>& taken) {
    const ImVec2 size{textWidth(theme.small, text), fontSize(theme.small)};
    for (const float drop : {0.0F, 1.0F, -1.0F})
        for (const float x : {point.x + theme.px(8), point.x - theme.px(8) - size.x}) {
            const ImVec2 corner{x, point.y + (drop - 0.5F) * size.y};
            const Box label{corner, corner + size};
            if (label.max.x > plot.max.x || label.min.x < plot.min.x ||
                std::ranges::any_of(taken, [&](const Box& other) { return !label.within(other).empty(); }))
                continue;
            taken.push_back(label);
            return drawText(theme.small, corner, theme.colours.text, text);
        }
}

} // namespace

const PassTiming* drawRoofline(Shell& shell, const TimingsReport& report, const PassTiming* chosen, Box box) {
    const Theme& theme = shell.theme;
    const Pane pane("roofline", box);
    const Peaks& peaks = report.leading.peaks;
    const std::vector<const PassTiming*> passes = plottedPasses(report.leading.timings);
    if (passes.empty() || peaks.bytes <= 0 || peaks.operations <= 0) {
        drawMessage(theme, box, "The roofline places compute passes whose traffic and operations are known.");
        return nullptr;
    }
    drawText(theme.small, box.cutBottom(fontSize(theme.small) + theme.px(3)).centre(), theme.colours.dimText,
             "operations for each byte of traffic", {0.5F, 0.5F});
    box.cutBottom(fontSize(theme.small) + theme.px(2));
    box.cutLeft(theme.px(56));
    RooflinePlot plot{{box.min + ImVec2(theme.px(16), theme.px(8)), box.max - ImVec2(theme.px(20), 0)}};
    if (plot.box.empty())
        return nullptr;
    plot.x.cover(peaks.operations / peaks.bytes * 2);
    plot.y.cover(peaks.operations);
    for (const PassTiming* pass : passes) {
        plot.x.cover(pass->operations / pass->bytes);
        plot.y.cover(pass->operationsPerSecond());
    }
    plot.x.cover(peaks.operations / peaks.bytes / 8);
    drawRoofs(theme, plot, peaks);

    const auto pointOf = [&](const PassTiming* pass) {
        return plot.at(pass->operations / pass->bytes, pass->operationsPerSecond());
    };
    const ImVec2 reach{theme.px(5), theme.px(5)};
    std::vector<Box> taken;
    taken.reserve(passes.size());
    for (const PassTiming* pass : passes)
        taken.push_back({pointOf(pass) - reach, pointOf(pass) + reach});
    const PassTiming* clicked = nullptr;
    for (const PassTiming* pass : passes) {
        ImGui::GetWindowDrawList()->AddCircleFilled(pointOf(pass), theme.px(pass == chosen ? 5 : 4),
                                                    pass == chosen ? theme.colours.text
                                                                   : theme.colours.accent);
        drawPointLabel(theme, plot.box, pointOf(pass), pass->name, taken);
        ImGui::SetCursorScreenPos(pointOf(pass) - reach);
        if (ImGui::InvisibleButton(std::to_string(pass - report.leading.timings.passes.data()).c_str(),
                                   reach * 2))
            clicked = pass;
        tooltip(theme,
                fmt::format("{}: {:.3g} operations for each byte, {}\n{:.1f}% of the roof above it",
                            pass->name, pass->operations / pass->bytes,
                            formatOperationRate(pass->operationsPerSecond()), 100 * peaks.shareOf(*pass)));
    }
    return clicked;
}

} // namespace gpulab
