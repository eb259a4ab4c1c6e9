#include "ui/views/view_context.h"

#include <cmath>
#include <numeric>

namespace gpulab {
namespace {

ImU32 channelColour(const Theme& theme, int channel, int channels) {
    constexpr std::array<ImU32, 4> colours{IM_COL32(236, 92, 92, 255), IM_COL32(76, 184, 104, 255),
                                           IM_COL32(84, 144, 244, 255), IM_COL32(150, 150, 158, 255)};
    return channels == 1 ? theme.colours.accent : colours.at(channel);
}

bool isWhole(const ViewSummary& summary) {
    return std::ranges::all_of(fieldsOf(summary.shape.element),
                               [](const Field& field) { return isInteger(field.scalar); });
}

/// Wide enough for any part of the data, so that a pan does not move the plot's edge.
float axisWidth(const ViewContext& view) {
    std::size_t letters = isWhole(view.summary()) ? 3 : 9;
    for (const ChannelStatistics& channel : view.summary().statistics.channels)
        for (const double end : {channel.min - 1, channel.max + 1})
            letters = std::max(letters, shortNumber(end).size());
    return textWidth(view.theme().smallMono, std::string(letters, '0')) + view.theme().px(5);
}

void zoomAndPan(ViewSettings& settings, const Box& box, double total) {
    const ImGuiIO& io = ImGui::GetIO();
    double count = settings.plotCount > 0 ? std::min(settings.plotCount, total) : total;
    if (ImGui::IsItemActive() && !ImGui::IsItemActivated())
        settings.plotFirst -= io.MouseDelta.x / box.width() * count;
    if (ImGui::IsItemHovered() && io.MouseWheel != 0) {
        const double zoomed = std::clamp(count / std::pow(1.5, io.MouseWheel), std::min(4.0, total), total);
        settings.plotFirst += (io.MousePos.x - box.min.x) / box.width() * (count - zoomed);
        count = zoomed;
    }
    if (ImGui::IsItemHovered() && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left))
        count = total;
    settings.plotCount = count < total ? count : 0;
    settings.plotFirst = std::clamp(settings.plotFirst, 0.0, total - count);
    settings.excerpt = {.first = static_cast<std::size_t>(settings.plotFirst),
                        .count = static_cast<std::size_t>(std::ceil(count)),
                        .plotBins = static_cast<std::size_t>(box.width())};
}

} // namespace

void drawPlot(ViewContext& view, const Box& whole) {
    const Theme& theme = view.theme();
    const Shape& shape = view.summary().shape;
    Box box = whole.inset(theme.px(8), theme.px(8));
    const Box xAxis = box.cutBottom(fontSize(theme.smallMono) + theme.px(2));
    const Box yAxis = box.cutLeft(axisWidth(view));
    if (box.empty())
        return;
    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton("plot", box.size());
    const bool hovered = ImGui::IsItemHovered();
    const std::size_t perLayer = shape.count / shape.layers;
    zoomAndPan(view.settings, box, static_cast<double>(perLayer));
    if (!view.data.content.plot)
        return;

    const Plot& plot = *view.data.content.plot;
    double low = INFINITY;
    double high = -INFINITY;
    for (std::size_t i = 0; i < plot.low.size(); ++i) {
        low = std::fmin(low, plot.low[i]);
        high = std::fmax(high, plot.high[i]);
    }
    if (!(low < high)) {
        low = std::isfinite(low) ? low - 1 : 0;
        high = low + 2;
    }
    const Excerpt& wanted = view.settings.excerpt;
    const double perBin = static_cast<double>(plot.count) / static_cast<double>(plot.bins);
    // By element, so that the old data moves with a pan until the new arrives.
    const auto x = [&](std::size_t bin) {
        return box.min.x +
               static_cast<float>((plot.first + (bin + 0.5) * perBin - wanted.first) / wanted.count) *
                   box.width();
    };
    const auto y = [&](double value) {
        return box.max.y - static_cast<float>((value - low) / (high - low)) * box.height();
    };

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rows = box.height() / fontSize(theme.smallMono);
    const double middle = std::midpoint(low, high);
    const bool counts = isWhole(view.summary()) && high - low >= 2;
    std::vector<double> ticks{high, low, counts ? std::floor(middle) : middle};
    ticks.resize(rows >= 3 ? 3 : rows >= 1 ? 2 : 1);
    for (const double value : ticks) {
        list.AddLine({box.min.x, std::round(y(value))}, {box.max.x, std::round(y(value))},
                     theme.colours.border);
        drawText(theme.smallMono, {yAxis.max.x - theme.px(5), y(value)}, theme.colours.dimText,
                 shortNumber(value), {1, 0.5F});
    }
    drawText(theme.smallMono, {box.min.x, xAxis.max.y}, theme.colours.dimText, formatCount(wanted.first),
             {0, 1});
    drawText(theme.smallMono, xAxis.max, theme.colours.dimText, formatCount(wanted.first + wanted.count - 1),
             {1, 1});

    list.PushClipRect({box.min.x, whole.min.y}, {box.max.x, xAxis.min.y + theme.px(3)}, true);
    const int channels = static_cast<int>(plot.low.size() / plot.bins);
    const float spacing = x(1) - x(0);
    Names under;
    const auto pointed = static_cast<std::size_t>(
        std::clamp<double>(std::round((ImGui::GetMousePos().x - x(0)) / spacing), 0, plot.bins - 1));
    for (int c = 0; c < channels; ++c) {
        const ImU32 colour = channelColour(theme, c, channels);
        const double* lows = &plot.low[c * plot.bins];
        const double* highs = &plot.high[c * plot.bins];
        for (std::size_t bin = 0; bin < plot.bins; ++bin) {
            if (std::isnan(lows[bin]))
                list.AddLine({x(bin), box.min.y}, {x(bin), box.max.y}, nanColour);
            else if (lows[bin] < highs[bin])
                list.AddRectFilled({x(bin) - spacing / 2, y(highs[bin])},
                                   {x(bin) + spacing / 2, y(lows[bin]) + 1}, faded(colour, 0.75F));
            // Bins that do not overlap need a line between them.
            if (bin > 0 && (lows[bin] >= highs[bin - 1] || highs[bin] <= lows[bin - 1]))
                list.AddLine({x(bin - 1), y((lows[bin - 1] + highs[bin - 1]) / 2)},
                             {x(bin), y((lows[bin] + highs[bin]) / 2)}, colour, theme.px(1) * 1.5F);
            if (spacing > theme.px(7) && !std::isnan(lows[bin]))
                list.AddCircleFilled({x(bin), y(lows[bin])}, theme.px(3), colour);
        }
        under.push_back(lows[pointed] < highs[pointed]
                            ? fmt::format("{} to {}", shortNumber(lows[pointed]), shortNumber(highs[pointed]))
                            : fmt::format("{:.10g}", lows[pointed]));
    }
    if (hovered) {
        list.AddLine({x(pointed), box.min.y}, {x(pointed), box.max.y}, theme.colours.dimText);
        view.offerPick(plot.first + pointed * plot.count / plot.bins);
        view.readout = fmt::format("[{}]  {}", formatCount(plot.first + pointed * plot.count / plot.bins),
                                   join(under, ", "));
    }
    list.PopClipRect();
}

void drawHistogram(ViewContext& view, const Box& whole) {
    const Theme& theme = view.theme();
    const Statistics& statistics = view.summary().statistics;
    Box box = whole.inset(theme.px(8), theme.px(3));
    const Box axis = box.cutBottom(fontSize(theme.smallMono));
    drawText(theme.smallMono, axis.min, theme.colours.dimText, shortNumber(statistics.histogramLow));
    drawText(theme.smallMono, axis.max, theme.colours.dimText, shortNumber(statistics.histogramHigh), {1, 1});

    const int channels = static_cast<int>(statistics.channels.size());
    const int only = channels > 1 ? view.settings.display.channel : 0;
    const auto shown = [&](int c) { return only >= 0 ? c == only : c < 3 || only == Display::rgba; };
    double tallest = 1;
    for (int c = 0; c < channels; ++c)
        for (const std::uint32_t count : statistics.channels[c].histogram)
            tallest = shown(c) ? std::max<double>(tallest, count) : tallest;
    const float barWidth = box.width() / histogramBins;
    for (int c = 0; c < channels; ++c)
        for (std::size_t bin = 0; shown(c) && bin < histogramBins; ++bin) {
            // The square root keeps rare values visible beside a dominant background.
            const float height =
                std::ceil(box.height() * std::sqrt(statistics.channels[c].histogram[bin] / tallest));
            fill({{box.min.x + bin * barWidth, box.max.y - height},
                  {box.min.x + (bin + 1) * barWidth, box.max.y}},
                 faded(channelColour(theme, c, channels), only >= 0 ? 0.9F : 0.5F));
        }
}

} // namespace gpulab
