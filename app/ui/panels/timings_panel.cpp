#include "ui/panels/timings_panel.h"

#include <cmath>

namespace gpulab {
namespace {

struct Columns {
    Box name, time, change, rate, share, past, recorded;
};

/// The name and the live time always show. The others come in order of need, while there is room.
Columns columnsOf(const Theme& theme, Box line, bool hasRecorded) {
    line = line.inset(theme.px(8), 0);
    const float width = line.width();
    float spare = width - theme.px(165);
    const auto grant = [&](float wanted) { return (spare -= wanted) >= 0 ? wanted : 0; };
    const float recorded = hasRecorded ? grant(std::max(theme.px(64), width * 0.18F)) : 0;
    const float change = grant(theme.px(50));
    const float rate = grant(theme.px(48));
    const float share = grant(theme.px(44));
    const float past = grant(std::clamp(width * 0.1F, theme.px(48), theme.px(160)));
    Columns columns;
    columns.recorded = line.cutRight(recorded);
    columns.past = line.cutRight(past);
    columns.share = line.cutRight(share);
    columns.rate = line.cutRight(rate);
    columns.change = line.cutRight(change);
    columns.name = line.cutLeft(std::min({line.width() * 0.58F, line.width() - theme.px(64), theme.px(190)}));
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

/// `NVIDIA H100 80GB HBM3/PCIe/SSE2` without its bus.
std::string cardName(const Benchmark& benchmark) {
    return benchmark.device.substr(0, benchmark.device.find('/'));
}

void drawFigures(const Theme& theme, const Columns& columns, const LessonSession& session,
                 const PassTiming& pass) {
    const Palette& colours = theme.colours;
    const TimingHistory& history = session.timings();
    if (pass.runs == 0)
        return cell(theme, {columns.time.min, columns.past.max}, colours.dimText,
                    pass.whyNotRun.empty() ? "did not run" : "runs " + pass.whyNotRun, 0);
    bar(theme, columns.time, pass.ms, longestOf(*history.shown()), colours.accent);
    if (const std::optional<double> change = history.change(pass)) {
        cell(theme, columns.change,
             !history.changeIsClear(pass) ? colours.dimText
             : *change > 0                ? colours.error
                                          : colours.good,
             *change >= 9 ? fmt::format("x{:.0f}", *change + 1) : fmt::format("{:+.0f}%", *change * 100));
    }
    if (const Box both{columns.rate.min, columns.share.max}; pass.isMostlyLaunch()) {
        cell(theme, both, colours.dimText, columns.share.empty() ? "launch" : "launch cost");
    } else if (const double rate = pass.bytesPerSecond(); rate > 0) {
        cell(theme, columns.rate, colours.text, replaceAll(formatRate(rate), " GB/s", ""));
        if (const double percent = 100 * rate / session.peaks().bytes; session.peaks().bytes > 0)
            cell(theme, columns.share, colours.text,
                 fmt::format("{:.{}f}%", percent, percent < 9.95 ? 1 : 0));
    }
    drawPast(theme, columns.past, history.past(pass.name));
}

void drawHeadings(const Theme& theme, const Columns& columns, const LessonSession& session,
                  const Benchmark* recorded) {
    const auto heading = [&](const Box& box, const std::string& text, float anchor, const std::string& tip) {
        if (box.empty())
            return;
        cell(theme, box, theme.colours.dimText, text, anchor);
        ImGui::SetCursorScreenPos(box.min);
        ImGui::Dummy(box.size());
        tooltip(theme, tip);
    };
    heading(columns.name, "pass", 0, "");
    heading(columns.time, "time", 0,
            "The median of repeated frames. A loop's time covers all its iterations.");
    heading(columns.change, "change", 1,
            "Since your last edit or change of parameter. Grey where it may be noise.");
    heading(columns.rate, "GB/s", 1,
            "Each resource that the pass uses counts once for reading and once for writing.");
    heading(columns.share, "peak", 1,
            "Data that stays in a cache can pass 100% of this device's measured peak" +
                (session.peaks().bytes > 0 ? ", " + formatRate(session.peaks().bytes) : "") + ".");
    heading(columns.past, "history", 1, "Earlier measurements, the newest on the right.");
    if (recorded)
        heading(columns.recorded, replaceAll(cardName(*recorded), "NVIDIA ", ""), 0,
                fmt::format("The solution, recorded on {} without the loop guard. {}", cardName(*recorded),
                            recorded->settings));
}

/// Whether some pass is clearly faster than another here, and clearly slower in the record.
bool ranksDiffer(const Timings& live, const Timings& recorded) {
    std::vector<std::pair<double, double>> times;
    for (const PassTiming& pass : live.passes)
        if (const PassTiming* then = findNamed(recorded.passes, pass.name);
            then && pass.depth == 0 && pass.runs > 0 && then->runs > 0)
            times.emplace_back(pass.ms, then->ms);
    constexpr double clearly = 1.25;
    return std::ranges::any_of(times, [&](const auto& a) {
        return std::ranges::any_of(times, [&](const auto& b) {
            return a.first * clearly < b.first && a.second > b.second * clearly;
        });
    });
}

/// Above the rows, since the recorded times mislead anyone who has not read it.
void drawRecordedNote(const Theme& theme, const LessonSession& session, const Timings& live,
                      const Benchmark& recorded) {
    const bool misleads =
        session.device() && session.device()->software && ranksDiffer(live, recorded.timings);
    const std::string note = fmt::format("At right: {}{}.{}", replaceAll(cardName(recorded), "NVIDIA ", ""),
                                         recorded.settings.empty() ? "" : " with " + recorded.settings,
                                         misleads ? " Software ranks the passes differently." : "");
    const FontScope font(theme.small);
    ImGui::SetCursorPosX(theme.px(14));
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    wrapped(theme.colours.warning, note);
    ImGui::PopStyleVar();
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

std::string tipOf(const PassTiming& pass, std::size_t repeats) {
    if (pass.runs == 0)
        return pass.name + (pass.whyNotRun.empty() ? " did not run" : " runs " + pass.whyNotRun);
    return fmt::format("{}: {} run(s) a frame; {} to {} over {} frame(s){}", pass.name,
                       formatCount(pass.runs), formatMilliseconds(pass.lowMs),
                       formatMilliseconds(pass.highMs), repeats,
                       pass.isMostlyLaunch() ? fmt::format("\nEmpty kernels would take {}, so this time says "
                                                           "little about the code. Give it more data.",
                                                           formatMilliseconds(pass.launchMs))
                                             : "");
}

/// `pass` is the row's own name, or its graph's.
std::optional<Location> sourceOf(const LessonSession& session, const std::string& pass,
                                 const PassTiming& row) {
    for (const GraphReport& graph : session.inspection.graphs())
        if (const auto* node = findNamed(graph.nodes, row.name); node && row.isNode && graph.pass == pass)
            return node->where;
    const PassInfo* info = findNamed(session.lesson().passes, pass);
    return info ? std::optional(info->where) : std::nullopt;
}

} // namespace

void TimingsPanel::draw(Shell& shell, const LessonSession& session, Box box) {
    const Theme& theme = shell.theme;
    const std::optional<Timings>& timings = session.timings().shown();
    shell.header(box, PaneId::Timings, [&] {
        shell.headerTitle("Timings");
        if (!timings)
            return;
        ImGui::SameLine();
        const float room = ImGui::GetContentRegionAvail().x;
        const auto total = [&](const char* guard) {
            return formatMilliseconds(timings->total.ms) + " a frame" + (timings->guarded ? guard : "") +
                   (session.stale() ? ", stale" : "");
        };
        const std::string full = total(", with the loop guard");
        label(theme.colours.dimText,
              textWidth(theme.body, full) <= room ? full : elide(theme.body, total(", guarded"), room));
        tooltip(theme, timings->guarded
                           ? "The guard stops endless loops, and slows the others. Pause, turn it off "
                             "in the Run menu, or use gpulab bench."
                           : "");
    });
    if (!timings)
        return;

    const Pane pane("timings", box, {0, theme.px(2)}, Pane::scrolling);
    const float width = ImGui::GetContentRegionAvail().x;
    const std::vector<Benchmark>& records = session.lesson().recorded;
    // In a very narrow pane, the note would leave no room for the live times.
    const Benchmark* recorded =
        records.empty() || width < theme.px(300) ? nullptr : closestRecord(records, *timings);
    if (recorded)
        drawRecordedNote(theme, session, *timings, *recorded);
    const float lineHeight = fontSize(theme.small) + theme.px(4);
    ImVec2 next = ImGui::GetCursorScreenPos();
    const auto nextLine = [&] {
        return Box{std::exchange(next, next + ImVec2(0, lineHeight)), next + ImVec2(width, 0)};
    };
    drawHeadings(theme, columnsOf(theme, nextLine(), recorded), session, recorded);

    const std::vector<PassTiming>& passes = timings->passes;
    int hiddenBelow = INT32_MAX;
    std::string outer;
    for (std::size_t i = 0; i < passes.size(); ++i) {
        const PassTiming& pass = passes[i];
        if (pass.depth > hiddenBelow)
            continue;
        const bool parent = i + 1 < passes.size() && passes[i + 1].depth > pass.depth;
        if (!pass.isNode)
            outer = pass.name;
        bool& expanded =
            expanded_.try_emplace(pass.name, passes.size() <= 5 || (parent && passes[i + 1].isNode))
                .first->second;
        hiddenBelow = parent && !expanded ? pass.depth : INT32_MAX;
        const PassTiming* moved = virtualPassOf(passes, i, !expanded);
        const Box line = nextLine();
        ImGui::SetCursorScreenPos(line.min);
        if (ImGui::InvisibleButton(std::to_string(i).c_str(), {std::max(width, 1.0F), lineHeight})) {
            expanded = !expanded;
            if (!parent)
                shell.jumpTo = sourceOf(session, outer, pass);
        }
        if (ImGui::IsItemHovered())
            fill(line, theme.colours.currentLine);
        tooltip(theme, tipOf(pass, timings->repeats) + (moved ? "\n" + virtualGpuNote(*moved) : ""));

        Columns columns = columnsOf(theme, line, recorded);
        columns.name.cutLeft(theme.px(10) * pass.depth);
        const Box arrow = columns.name.cutLeft(theme.px(8));
        if (parent)
            drawIcon(expanded ? Icon::Down : Icon::Right, arrow.centre(), theme.px(10),
                     theme.colours.dimText);
        if (moved)
            drawVirtualMark(theme, columns.name);
        cell(theme, columns.name, pass.runs ? theme.colours.text : theme.colours.dimText,
             pass.name + (pass.runs > 1 ? fmt::format(" x{}", pass.runs) : ""), 0);
        drawFigures(theme, columns, session, pass);
        if (const PassTiming* then = recorded ? findNamed(recorded->timings.passes, pass.name) : nullptr;
            then && then->runs > 0)
            bar(theme, columns.recorded, then->ms, longestOf(recorded->timings), theme.colours.warning);
    }
}

} // namespace gpulab
