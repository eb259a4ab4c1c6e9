#include "ui/timings/timings_panel.h"

#include "base/files.h"
#include "ui/timings/roofline.h"

#include <fmt/format.h>

#include <algorithm>

namespace gpulab {
namespace {

double msIn(const sim::Profile& profile, const std::string& file) {
    double ms = 0;
    for (const sim::Profile::Line& line : profile.lines)
        ms += line.where.file == file ? line.ms.sum() + line.calledMs : 0;
    return ms;
}

/// The row itself, or the longest inside it that has no rows of its own.
const PassTiming& longestLeaf(const Timings& timings, const PassTiming& row) {
    const PassTiming* longest = hasChildren(timings, row) ? nullptr : &row;
    for (const PassTiming* inner = &row; inner != &timings.passes.back() && (++inner)->depth > row.depth;)
        if (!hasChildren(timings, *inner) && (!longest || inner->ms > longest->ms))
            longest = inner;
    return *longest;
}

std::optional<Location> sourceOf(const TimingsReport& report, const PassTiming& row) {
    const PassTiming* pass = &row;
    while (pass->isNode)
        --pass;
    for (const GraphReport& graph : report.session.inspection.graphs())
        if (const auto* node = findNamed(graph.nodes, row.name);
            node && row.isNode && graph.pass == pass->name)
            return node->where;
    const PassInfo* info = findNamed(report.session.lesson().passes, pass->name);
    return info ? std::optional(info->where) : std::nullopt;
}

/// Where the leading times come from.
std::string originOf(const LessonSession& session, const Profiler& profiler,
                     const std::optional<Benchmark>& leading) {
    const bool predicts = profiler.lead() == Profiler::Lead::Prediction;
    if (!leading)
        return predicts                                      ? "Predicting…"
               : profiler.lead() == Profiler::Lead::FullSize ? "Timing at full size…"
                                                             : "";
    std::string text = predicts            ? labelOf(profiler.card)
                       : leading->software ? "measured on the CPU"
                                           : "measured on " + shortDeviceName(leading->device);
    text[0] = static_cast<char>(std::toupper(text[0]));
    if (!leading->settings.empty())
        text += "; at " + leading->settings;
    if (leading->timings.total.hasTime())
        text += "; " + formatMilliseconds(leading->timings.total.ms) + " a frame";
    if (leading->timings.guarded)
        text += ", with the loop guard";
    if (!profiler.failure().empty())
        text += fmt::format(". {}: {}",
                            leading->software || !profiler.usesFullSize() ? "No prediction" : "At full size",
                            profiler.failure());
    return text + (session.stale() ? "; stale" : predicts && profiler.busy() ? "…" : "");
}

void drawOrigin(const Theme& theme, const std::string& text, bool isPrediction, Box& box) {
    const Box line = box.cutTop(fontSize(theme.small) + theme.px(5)).inset(theme.px(14), 0);
    const Pane pane("origin", line);
    drawText(theme.small, {line.min.x, line.max.y},
             isPrediction ? theme.colours.warning : theme.colours.dimText,
             elide(theme.small, text, line.width()), {0, 1});
    ImGui::Dummy(line.size());
    tooltip(theme, text);
}

/// A learner may meet these here before any lesson has explained them.
std::string termsUsedBy(const std::string& text) {
    constexpr std::pair<const char*, const char*> terms[] = {
        {"warp", "A warp is 32 threads that step together."},
        {"lane", "A lane is one of the 32 threads that step together."},
        {"sector", "A sector is 32 bytes, the least that memory moves."},
        {"bank", "Shared memory has 32 banks, and each serves one word at a time."}};
    Names meanings;
    for (const auto& [term, meaning] : terms)
        if (text.find(term) != std::string::npos)
            meanings.emplace_back(meaning);
    return join(meanings, " ");
}

bool accessesMemory(const sim::Counts& line) {
    using sim::Count;
    return line[Count::ReadSectors] + line[Count::WrittenSectors] + line[Count::SharedRounds] +
               line[Count::Atomics] >
           0;
}

/// The sentence on what limits a pass, with the ways to its line and to the picture of that line's accesses.
void drawCause(Shell& shell, const TimingsReport& report, const PassTiming& row, Debugger& debugger,
               Box& box) {
    const Theme& theme = shell.theme;
    const sim::Profile* profile = report.profileOf(row);
    if (!profile || (profile->isKnown() && profile->ms.sum() == 0))
        return;
    const sim::Profile::Line* line = profile->worstLine(profile->limit());
    const PassTiming& leaf = longestLeaf(report.leading.timings, row);
    const bool hasPicture = line && accessesMemory(line->counts) && !leaf.isNode && !shell.exporting;
    const std::string text = fmt::format("{}{}: {}.", row.name, report.isPredicted() ? "" : " (predicted)",
                                         explainWithLine(*profile));

    const FontScope font(theme.small);
    const float buttonWidth = hasPicture ? textWidth(theme.small, "Accesses") + theme.px(22) : 0;
    const float height =
        ImGui::CalcTextSize(text.c_str(), nullptr, false, box.width() - buttonWidth - theme.px(28)).y;
    Box footer = box.cutBottom(std::min(height + theme.px(9), box.height() / 2));
    fill(footer.cutTop(theme.px(1)), theme.colours.border);
    const Box button = footer.cutRight(buttonWidth);
    {
        const Pane pane("cause", footer, {theme.px(14), theme.px(4)});
        const bool hovered = line && ImGui::IsWindowHovered();
        wrapped(hovered ? theme.colours.accent : theme.colours.text, text);
        if (const std::string terms = termsUsedBy(text); !terms.empty())
            wrapped(theme.colours.dimText, terms);
        if (hovered)
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
        if (hovered && ImGui::IsMouseClicked(ImGuiMouseButton_Left))
            shell.jumpTo = line->where;
    }
    ImGui::SetCursorScreenPos(button.min);
    if (hasPicture &&
        flatButton(theme, Icon::None, "Accesses", "Which thread touches which address on that line", true))
        debugger.showAccesses(shell, leaf.name, line->where);
}

} // namespace

const PassTiming* TimingsPanel::chosenRow(const TimingsReport& report) const {
    const std::vector<PassTiming>& passes = report.leading.timings.passes;
    const Document* document = report.session.documents.current();
    const std::string file = document ? document->path() : "";
    if (const PassTiming* row = findNamed(passes, chosen_); row && row->runs > 0 && file == chosenIn_)
        return row;
    const auto best = std::ranges::max_element(passes, {}, [&](const PassTiming& row) {
        const sim::Profile* profile = row.depth == 0 ? report.profileOf(row) : nullptr;
        return std::tuple(profile != nullptr, profile ? msIn(*profile, file) : 0, row.ms);
    });
    return best != passes.end() && report.profileOf(*best) ? &*best : nullptr;
}

void TimingsPanel::markLines(const LessonSession& session, const Profiler& profiler) const {
    const Timings* prediction = profiler.prediction();
    for (const auto& document : session.documents.all()) {
        std::map<int, double>& costs = document->editor().marks().costs;
        costs.clear();
        if (document.get() != session.documents.current() || !prediction || prediction->passes.empty() ||
            !profiler.isCurrent(*document))
            continue;
        // Of the passes that use the file, the chosen one counts, or else the one that spends the most there.
        const PassTiming& row =
            *std::ranges::max_element(prediction->passes, {}, [&](const PassTiming& each) {
                const double ms = each.profile && (each.name == chosen_ || !hasChildren(*prediction, each))
                                      ? msIn(*each.profile, document->path())
                                      : 0;
                return std::pair(ms > 0 && each.name == chosen_, ms);
            });
        double all = 0;
        for (const sim::Profile::Line& line :
             row.profile ? row.profile->lines : std::vector<sim::Profile::Line>{}) {
            all += line.ms.sum();
            if (line.where.file == document->path())
                costs[line.where.line] = line.ms.sum() + line.calledMs;
        }
        for (auto& [line, cost] : costs)
            cost /= std::max(all, 1e-12);
    }
}

void TimingsPanel::drawHeader(Shell& shell, const LessonSession& session, Profiler& profiler,
                              bool showsBoth) {
    const Theme& theme = shell.theme;
    shell.headerTitle("Timings");
    const auto choice = [&](const char* id, const Names& options, int& chosen) {
        ImGui::SameLine(0, theme.px(12));
        if (!shell.exporting && segmentedWidth(theme, options) <= ImGui::GetContentRegionAvail().x)
            segmented(theme, id, options, chosen);
    };
    if (int size = !profiler.atFullSize; !session.lesson().fullSize.empty()) {
        choice("size", {"Full size", "As shown"}, size);
        profiler.atFullSize = size == 0;
    }
    if (!showsBoth)
        choice("tab", {"Table", "Roofline"}, tab_);
}

void TimingsPanel::draw(Shell& shell, const LessonSession& session, Profiler& profiler, Debugger& debugger,
                        Box box) {
    const Theme& theme = shell.theme;
    drawn_ = box;
    const bool showsBoth = box.height() > theme.px(520);
    shell.header(box, PaneId::Timings, [&] { drawHeader(shell, session, profiler, showsBoth); });
    std::optional<Benchmark> leading = profiler.benchmark();
    drawOrigin(theme, originOf(session, profiler, leading), profiler.lead() == Profiler::Lead::Prediction,
               box);
    if (!leading)
        return;
    const TimingsReport report{session, profiler, std::move(*leading)};
    const PassTiming* chosen = chosenRow(report);
    if (chosen)
        drawCause(shell, report, *chosen, debugger, box);

    const PassTiming* clicked = nullptr;
    if (showsBoth || tab_ == 0)
        clicked = table_.draw(
            shell, report, chosen,
            showsBoth ? box.cutTop(std::clamp(table_.height(), theme.px(40), box.height() * 0.6F)) : box);
    if (const PassTiming* point = showsBoth || tab_ == 1 ? drawRoofline(shell, report, chosen, box) : nullptr)
        clicked = point;
    if (!clicked)
        return;
    if (!hasChildren(report.leading.timings, *clicked) && shell.maximised != PaneId::Timings)
        shell.jumpTo = sourceOf(report, *clicked);
    chosen_ = clicked->name;
    chosenIn_ = shell.jumpTo                  ? shell.jumpTo->file
                : session.documents.current() ? session.documents.current()->path()
                                              : "";
}

void askForTimingsExport(Shell& shell, const Profiler& profiler) {
    const std::optional<Benchmark> leading = profiler.benchmark();
    if (!leading)
        return;
    const Json json =
        toJson(*leading,
               profiler.lead() == Profiler::Lead::Prediction ? std::optional(profiler.card) : std::nullopt);
    shell.fileQuestion = {"Export the timings",
                          "Export",
                          "timings.json",
                          true,
                          [](const std::string& path) { return extensionOf(path) == ".json"; },
                          [&shell, json](const std::string& file) {
                              if (shell.attempt([&] { writeFile(file, json.dump() + "\n"); }))
                                  shell.notify("Saved " + file);
                          }};
}

} // namespace gpulab
