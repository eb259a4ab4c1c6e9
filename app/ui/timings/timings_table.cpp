#include "ui/timings/timings_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace gpulab {
namespace {

struct Columns {
    Box name, time, change, share, limit, other, rate, past, recorded;
};

/// What stands beside the leading times.
struct Beside {
    const Timings* other = nullptr; ///< The CPU's beside a prediction, and the prediction beside a GPU's.
    const Benchmark* recorded = nullptr;
    bool hasLimits = false;
};

/// The name and the time always show. The others come in order of need, while there is room.
Columns columnsOf(const Theme& theme, Box line, const Beside& beside) {
    line = line.inset(theme.px(8), 0);
    const float width = line.width();
    float spare = width - theme.px(200);
    const auto grant = [&](float wanted) { return (spare -= wanted) >= 0 ? wanted : 0; };
    const auto forRecord = [&] {
        return beside.recorded ? grant(std::clamp(width * 0.18F, theme.px(64), theme.px(130))) : 0;
    };
    float recorded = beside.hasLimits ? 0 : forRecord();
    float limit = beside.hasLimits ? grant(theme.px(106)) : 0;
    const float change = grant(theme.px(50));
    const float other = beside.other ? grant(theme.px(68)) : 0;
    const float share = grant(theme.px(48));
    const float rate = grant(theme.px(52));
    const float past = grant(std::clamp(width * 0.06F, theme.px(48), theme.px(120)));
    recorded = beside.hasLimits ? forRecord() : recorded;
    limit += limit > 0 && spare > theme.px(380) ? spare - theme.px(120) : 0;
    Columns columns;
    columns.recorded = line.cutRight(recorded);
    columns.other = line.cutRight(other);
    columns.limit = line.cutRight(limit);
    columns.past = line.cutRight(past);
    columns.share = line.cutRight(share);
    columns.rate = line.cutRight(rate);
    columns.change = line.cutRight(change);
    columns.name = line.cutLeft(std::min({line.width() * 0.55F, line.width() - theme.px(64), theme.px(190)}));
    columns.time = line;
    return columns;
}

void cell(const Theme& theme, const Box& box, ImU32 colour, const std::string& text, float anchor = 1) {
    if (!box.empty())
        drawText(theme.small,
                 {anchor > 0 ? box.max.x - theme.px(4) : box.min.x + theme.px(6), box.centre().y}, colour,
                 elide(theme.small, text, box.width() - theme.px(6)), {anchor, 0.5F});
}

void bar(const Theme& theme, const Box& box, double ms, double longest, ImU32 colour) {
    if (box.empty())
        return;
    Box inside = box.inset(theme.px(2), theme.px(1));
    fill(inside.cutLeft(std::max<float>(theme.px(2), inside.width() * ms / std::max(longest, 1e-9))),
         faded(colour, 0.38F), theme.px(2));
    cell(theme, box, theme.colours.text, formatMilliseconds(ms), 0);
}

/// The row's own pass if that went to the virtual GPU, or else the first such that a folded row hides.
const PassTiming* virtualPassOf(const std::vector<PassTiming>& passes, std::size_t row, bool folded) {
    for (std::size_t i = row;
         i == row || (folded && i < passes.size() && passes[i].depth > passes[row].depth); ++i)
        if (!passes[i].whyVirtual.empty())
            return &passes[i];
    return nullptr;
}

/// Cuts its room off the name's, and is shorter where the name would vanish.
void drawVirtualMark(const Theme& theme, Box& name) {
    const char* text = name.width() >= theme.px(130) ? "virtual GPU" : "virtual";
    const Box mark = name.cutRight(textWidth(theme.small, text) + theme.px(10));
    fill(mark.inset(0, theme.px(1)), faded(theme.colours.warning, 0.18F), theme.px(3));
    drawText(theme.small, mark.centre(), theme.colours.warning, text, {0.5F, 0.5F});
}

void drawPast(const Theme& theme, const Box& whole, const std::deque<float>& past) {
    const Box box = whole.inset(theme.px(5), theme.px(3));
    if (box.empty())
        return;
    const float step = std::max(theme.px(3), box.width() / TimingHistory::length);
    const std::size_t count = std::min(past.size(), static_cast<std::size_t>(box.width() / step));
    const float tallest =
        count ? *std::max_element(past.end() - static_cast<std::ptrdiff_t>(count), past.end()) : 0;
    for (std::size_t age = 0; age < count && tallest > 0; ++age) {
        const float right = box.max.x - age * step;
        fill({{right - step + 1, box.max.y - std::ceil(box.height() * past[past.size() - 1 - age] / tallest)},
              {right, box.max.y}},
             age == 0 ? theme.colours.accent : faded(theme.colours.dimText, 0.6F));
    }
}

double longestOf(const Timings& timings) {
    double longest = 0;
    for (const PassTiming& pass : timings.passes)
        longest = std::max(longest, pass.ms);
    return longest;
}

/// A wide column has the whole sentence.
void drawLimit(const Theme& theme, const Box& box, const sim::Profile& profile) {
    if (profile.isKnown() && profile.ms.sum() == 0)
        return;
    cell(theme, box.inset(theme.px(4), 0), theme.colours.dimText,
         box.width() > theme.px(300) ? explainWithLine(profile)
         : profile.isKnown()         ? nameOf(profile.limit())
                                     : "",
         0);
}

void drawFigures(const Theme& theme, const Columns& columns, const TimingsReport& report,
                 const PassTiming& pass) {
    const Palette& colours = theme.colours;
    const TimingHistory& history = report.profiler.history();
    if (pass.runs == 0)
        return cell(theme, {columns.time.min, columns.other.max}, colours.dimText,
                    pass.whyNotRun.empty() ? "did not run" : "runs " + pass.whyNotRun, 0);
    if (!pass.hasTime())
        return cell(theme, {columns.time.min, columns.limit.max}, colours.dimText,
                    explainWithLine(*pass.profile), 0);
    bar(theme, columns.time, pass.ms, longestOf(report.leading.timings), colours.accent);
    if (const std::optional<double> change = history.change(pass);
        change && (*change != 0 || !report.isPredicted()))
        cell(theme, columns.change,
             !history.changeIsClear(pass) ? colours.dimText
             : *change > 0                ? colours.error
                                          : colours.good,
             *change >= 9 ? fmt::format("x{:.0f}", *change + 1) : fmt::format("{:+.0f}%", *change * 100));
    if (const Box both{columns.rate.min, columns.share.max}; pass.isMostlyLaunch()) {
        cell(theme, both, colours.dimText, columns.rate.empty() ? "launch" : "launch cost");
    } else {
        if (const double rate = pass.bytesPerSecond(); rate > 0)
            cell(theme, columns.rate, colours.text, replaceAll(formatRate(rate), " GB/s", ""));
        if (const double percent = 100 * report.leading.peaks.shareOf(pass); percent > 0)
            cell(theme, columns.share, colours.text,
                 fmt::format("{:.{}f}%", percent, percent < 9.95 ? 1 : 0));
    }
    drawPast(theme, columns.past, history.past(pass.name));
    if (const sim::Profile* profile = report.profileOf(pass))
        drawLimit(theme, columns.limit, *profile);
}

void drawHeadings(const Theme& theme, const Columns& columns, const TimingsReport& report,
                  const Benchmark* recorded) {
    const auto heading = [&](const Box& box, const std::string& text, float anchor, const std::string& tip) {
        if (box.empty())
            return;
        cell(theme, box, theme.colours.dimText, text, anchor);
        ImGui::SetCursorScreenPos(box.min);
        ImGui::Dummy(box.size());
        tooltip(theme, tip);
    };
    const Peaks& peaks = report.leading.peaks;
    const std::string prediction = "As " + labelOf(report.profiler.card) + ".";
    heading(columns.name, "pass", 0, "");
    heading(columns.time, report.isPredicted() ? "predicted" : "time", 0,
            (report.isPredicted() ? prediction : "The median of repeated frames.") +
                " A loop's time covers all its iterations.");
    heading(columns.change, "change", 1,
            "Since your last edit or change of parameter. Grey where it may be noise.");
    heading(columns.rate, "GB/s", 1,
            "Each resource that the pass uses counts once for reading and once for writing.");
    heading(columns.share, "of peak", 1,
            fmt::format("Of memory's {} or of arithmetic's {}, whichever the pass comes closer to. Data that "
                        "stays in a cache can pass 100%.",
                        formatRate(peaks.bytes), formatOperationRate(peaks.operations)));
    heading(columns.past, "history", 1, "Earlier times, the newest on the right.");
    heading(columns.limit.inset(theme.px(4), 0), "limit", 0, prediction);
    heading(
        columns.other, report.isPredicted() ? "this CPU" : "predicted", 1,
        report.isPredicted()
            ? "Measured here, at the size that the views show. A CPU ranks kernels differently from a GPU."
            : prediction);
    if (recorded)
        heading(columns.recorded, shortDeviceName(recorded->device), 0,
                fmt::format("The solution, measured on {} by the lesson's author. {}",
                            shortDeviceName(recorded->device), recorded->settings));
}

/// The record with the most passes that also ran here, since a lesson may have one for each of its modes.
const Benchmark* closestRecord(const std::vector<Benchmark>& records, const Timings& live) {
    const auto shared = [&](const Benchmark& record) {
        return std::count_if(live.passes.begin(), live.passes.end(), [&](const PassTiming& pass) {
            const PassTiming* then = findNamed(record.timings.passes, pass.name);
            return pass.runs > 0 && then && then->runs > 0;
        });
    };
    return &*std::max_element(records.begin(), records.end(),
                              [&](const auto& a, const auto& b) { return shared(a) < shared(b); });
}

Beside besideOf(const TimingsReport& report) {
    const Timings* prediction = report.profiler.prediction();
    const std::optional<Timings>& live = report.session.timings().shown();
    const std::vector<Benchmark>& records = report.session.lesson().recorded;
    return {report.isPredicted()      ? (live ? &*live : nullptr)
            : report.leading.software ? nullptr
                                      : prediction,
            records.empty() ? nullptr : closestRecord(records, report.leading.timings),
            prediction && (report.isPredicted() || !report.leading.software)};
}

std::string tipOf(const TimingsReport& report, const PassTiming& pass) {
    if (pass.runs == 0)
        return pass.name + (pass.whyNotRun.empty() ? " did not run" : " runs " + pass.whyNotRun);
    std::string tip = fmt::format("{}: {} run(s) a frame", pass.name, formatCount(pass.runs));
    if (!report.isPredicted())
        tip += fmt::format("; {} to {} over {} frame(s)", formatMilliseconds(pass.lowMs),
                           formatMilliseconds(pass.highMs), report.leading.timings.repeats);
    if (const Peaks& peaks = report.leading.peaks; peaks.shareOf(pass) > 0)
        tip += fmt::format("\n{:.1f}% of the peak of {}", 100 * peaks.shareOf(pass),
                           peaks.arithmeticBinds(pass) ? "arithmetic" : "memory");
    if (pass.isMostlyLaunch())
        tip += fmt::format(
            "\nEmpty kernels would take {}, so this time says little about the code. Give it more data.",
            formatMilliseconds(pass.launchMs));
    else if (const sim::Profile* profile = report.profileOf(pass);
             profile && (pass.ms > 0 || !profile->isKnown()))
        tip += "\n" + explainWithLine(*profile);
    return tip;
}

void drawBeside(const Theme& theme, const Columns& columns, const TimingsReport& report, const Beside& beside,
                const PassTiming& pass) {
    if (const PassTiming* other = report.in(beside.other, pass); other && other->hasTime() && pass.runs > 0)
        cell(theme, columns.other, theme.colours.dimText, formatMilliseconds(other->ms));
    if (const PassTiming* then = report.in(beside.recorded ? &beside.recorded->timings : nullptr, pass))
        bar(theme, columns.recorded, then->ms, longestOf(beside.recorded->timings), theme.colours.warning);
}

} // namespace

std::string shortDeviceName(const std::string& device) {
    return replaceAll(device.substr(0, device.find('/')), "NVIDIA ", "");
}

const PassTiming* TimingsTable::draw(Shell& shell, const TimingsReport& report, const PassTiming* chosen,
                                     const Box& box) {
    const Theme& theme = shell.theme;
    const Pane pane("timings", box, {}, Pane::scrolling);
    const float width = ImGui::GetContentRegionAvail().x, lineHeight = fontSize(theme.small) + theme.px(4);
    const Beside beside = besideOf(report);
    const ImVec2 top = ImGui::GetCursorScreenPos();
    ImVec2 next = top;
    const auto nextLine = [&] {
        return Box{std::exchange(next, next + ImVec2(0, lineHeight)), next + ImVec2(width, 0)};
    };
    if (beside.recorded && columnsOf(theme, {top, top + ImVec2(width, 1)}, beside).recorded.width() > 0)
        cell(theme, nextLine(), theme.colours.dimText,
             fmt::format("{}: recorded with {}", shortDeviceName(beside.recorded->device),
                         beside.recorded->settings));
    drawHeadings(theme, columnsOf(theme, nextLine(), beside), report, beside.recorded);

    const std::vector<PassTiming>& passes = report.leading.timings.passes;
    const PassTiming* clicked = nullptr;
    int hiddenBelow = INT32_MAX;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const PassTiming& pass = passes[i];
        if (pass.depth > hiddenBelow)
            continue;
        const bool parent = hasChildren(report.leading.timings, pass);
        bool& expanded =
            expanded_.try_emplace(pass.name, passes.size() <= 5 || (parent && passes[i + 1].isNode))
                .first->second;
        hiddenBelow = parent && !expanded ? pass.depth : INT32_MAX;
        const PassTiming* moved = virtualPassOf(passes, i, !expanded);

        const Box line = nextLine();
        Columns columns = columnsOf(theme, line, beside);
        columns.name.cutLeft(theme.px(10) * pass.depth);
        const Box arrow = columns.name.cutLeft(theme.px(8));
        ImGui::SetCursorScreenPos(line.min);
        if (ImGui::InvisibleButton(std::to_string(i).c_str(), {std::max(width, 1.0F), lineHeight})) {
            // A click on the name also folds; one on the figures only chooses.
            expanded ^= parent && ImGui::GetMousePos().x < columns.name.max.x;
            clicked = &pass;
        }
        if (ImGui::IsItemHovered() || &pass == chosen)
            fill(line, &pass == chosen ? theme.colours.raised : theme.colours.currentLine);
        tooltip(theme, tipOf(report, pass) + (moved ? "\n" + virtualGpuNote(*moved) : ""));

        if (parent)
            drawIcon(expanded ? Icon::Down : Icon::Right, arrow.centre(), theme.px(10),
                     theme.colours.dimText);
        if (moved)
            drawVirtualMark(theme, columns.name);
        cell(theme, columns.name, pass.runs ? theme.colours.text : theme.colours.dimText,
             pass.name + (pass.runs > 1 ? fmt::format(" x{}", pass.runs) : ""), 0);
        drawFigures(theme, columns, report, pass);
        drawBeside(theme, columns, report, beside, pass);
    }
    height_ = next.y - top.y + theme.px(6);
    return clicked;
}

} // namespace gpulab
