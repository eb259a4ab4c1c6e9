#include "ui/debug/access_view.h"

#include <cmath>

namespace gpulab {
namespace {

using AccessLine = sim::AccessPicture::Line;

/// From the line's first execution to its last.
ImU32 executionColour(const Theme& theme, std::size_t index, std::size_t count) {
    const float share = count > 1 ? static_cast<float>(index) / static_cast<float>(count - 1) : 0;
    return mixed(theme.colours.accent, theme.colours.keyword, share);
}

/// Of the lanes in the warps that took part, the share that made an access.
double busyShare(const AccessLine& line) {
    double busy = 0;
    double lanes = 0;
    for (const auto& execution : line.executions) {
        busy += static_cast<double>(execution.offsets.size() -
                                    std::ranges::count(execution.offsets, sim::noAccess));
        lanes += static_cast<double>(execution.cost.requests * sim::modelLanes);
    }
    return lanes > 0 ? busy / lanes : 0;
}

std::string costText(const sim::AccessCost& cost, bool shared) {
    return fmt::format("warps: {}, {}: {}, fewest possible: {}", formatCount(cost.requests),
                       shared ? "rounds of the banks" : "sectors", formatCount(cost.transactions),
                       formatCount(cost.ideal));
}

/// A row for each execution, with the threads that took part. In the addresses, they may cover each other.
void drawParticipants(const Theme& theme, const AccessLine& line, std::optional<std::size_t> alone,
                      std::uint32_t threads, Box box) {
    fill(box, theme.colours.code);
    const std::size_t count = line.executions.size();
    const float height = box.height() / static_cast<float>(count);
    const float across = box.width() / static_cast<float>(threads);
    for (std::size_t index = 0; index < count; ++index) {
        const Box row = box.cutTop(height);
        const auto& offsets = line.executions[index].offsets;
        const ImU32 colour = faded(executionColour(theme, index, count), !alone || alone == index ? 1 : 0.3F);
        for (std::size_t lane = 0; lane < offsets.size(); ++lane) {
            const std::size_t first = lane;
            while (lane < offsets.size() && offsets[lane] != sim::noAccess)
                ++lane;
            if (lane > first)
                fill({{row.min.x + across * first, row.min.y},
                      {row.min.x + std::max(across * lane, across * first + 1), row.max.y - 1}},
                     colour);
        }
    }
}

/// Threads run across and addresses down, so a diagonal is a coalesced access.
void drawAddresses(const Theme& theme, const AccessLine& line, std::optional<std::size_t> alone,
                   std::uint32_t threads, std::uint32_t ownLane, Box box) {
    const Palette& colours = theme.colours;
    ImFont* font = theme.smallMono;
    Box xAxis = box.cutBottom(fontSize(font) + theme.px(2));
    const std::string first = formatCount(line.begin), last = formatCount(line.end);
    const std::size_t count = line.executions.size();
    const bool striped = count > 1 && count <= 24;
    Box strip =
        box.cutBottom(striped ? std::min(theme.px(4) * count + theme.px(6), box.height() * 0.35F) : 0);
    const Box yAxis = box.cutLeft(std::max(textWidth(font, last), textWidth(font, "times")) + theme.px(6));
    if (box.empty() || threads == 0)
        return;
    for (const auto& [share, text] : {std::pair{0.0F, first}, {0.5F, "byte"}, {1.0F, last}})
        drawText(font, {yAxis.max.x - theme.px(5), yAxis.min.y + yAxis.height() * share}, colours.dimText,
                 text, {1, share});
    for (const auto& [share, text] :
         {std::pair<float, std::string>{0.0F, "0"}, {0.5F, "thread"}, {1.0F, std::to_string(threads - 1)}})
        drawText(font, {box.min.x + box.width() * share, xAxis.max.y}, colours.dimText, text, {share, 1});

    if (striped) {
        strip.cutTop(theme.px(6));
        const Box name = strip.cutLeft(yAxis.width());
        drawText(font, {name.max.x - theme.px(5), name.centre().y}, colours.dimText, "times", {1, 0.5F});
        drawParticipants(theme, line, alone, threads, strip);
    }

    fill(box, colours.code);
    const float across = box.width() / static_cast<float>(threads);
    const double down = (box.height() - theme.px(2)) / std::max<double>(line.end - line.begin, 1);
    for (std::uint32_t lane = sim::modelLanes; lane < threads; lane += 2 * sim::modelLanes)
        fill({{box.min.x + across * lane, box.min.y},
              {box.min.x + across * std::min(lane + sim::modelLanes, threads), box.max.y}},
             faded(colours.dimText, 0.09F));
    const float own = std::floor(box.min.x + across * (ownLane + 0.5F));
    fill({{own, box.min.y}, {own + theme.px(1), box.max.y}}, faded(colours.text, 0.35F));

    ImGui::SetCursorScreenPos(box.min);
    ImGui::InvisibleButton("addresses", box.size());
    const ImVec2 pointer = ImGui::GetMousePos();
    float nearest = theme.px(14);
    std::string under;
    // ImGui's 16-bit indices limit a draw list, so a long loop shows only its first executions together.
    std::size_t marks = 0;
    for (std::size_t index = 0; index < line.executions.size() && marks < 10000; ++index) {
        if (alone && *alone != index)
            continue;
        const auto& execution = line.executions[index];
        const ImU32 colour = executionColour(theme, index, line.executions.size());
        const ImVec2 size{std::max(across, theme.px(2)),
                          std::max(static_cast<float>(down * execution.size), theme.px(2))};
        for (std::size_t lane = 0; lane < execution.offsets.size(); ++lane) {
            const std::uint32_t offset = execution.offsets[lane];
            if (offset == sim::noAccess)
                continue;
            const ImVec2 corner =
                box.min + ImVec2(across * lane, static_cast<float>(down * (offset - line.begin)));
            fill(Box{corner, corner + size}.within(box), colour);
            ++marks;
            const float distance = std::hypot(pointer.x - std::clamp(pointer.x, corner.x, corner.x + across),
                                              pointer.y - std::clamp(pointer.y, corner.y, corner.y + size.y));
            if (distance < nearest) {
                nearest = distance;
                under =
                    fmt::format("Thread {}, in warp {}, {} byte {}: {} {}", lane, lane / sim::modelLanes,
                                line.verb, formatCount(offset), line.shared ? "bank" : "sector",
                                line.shared ? offset / 4 % sim::modelBanks : offset / sim::modelSectorBytes);
            }
        }
    }
    tooltip(theme, under);
}

} // namespace

void AccessView::drawLines(Shell& shell, const sim::AccessPicture& picture, Box box) {
    const Theme& theme = shell.theme;
    const Palette& colours = theme.colours;
    const float height = fontSize(theme.small) + theme.px(4);
    const Names titles{"warps", "busy lanes", "transactions", "fewest", "bank conflicts"};
    const auto drawRow = [&](Box row, const std::string& location, const std::string& access,
                             const Names& cells, const std::array<ImU32, 5>& inks, ImU32 ink) {
        row.max.x = box.max.x - ImGui::GetStyle().ScrollbarSize;
        row.cutLeft(theme.px(10));
        for (std::size_t i = cells.size(); i-- > 0;) {
            const Box cell = row.cutRight(textWidth(theme.small, titles[i]) + theme.px(16));
            drawText(theme.small, {cell.max.x, cell.centre().y}, inks[i], cells[i], {1, 0.5F});
        }
        const Box left = row.cutLeft(row.width() * 0.45F);
        drawText(theme.small, {left.min.x, left.centre().y}, colours.dimText,
                 elide(theme.small, location, left.width() - theme.px(6)), {0, 0.5F});
        drawText(theme.small, {row.min.x, row.centre().y}, ink, elide(theme.small, access, row.width()),
                 {0, 0.5F});
    };
    const ImU32 dim = colours.dimText;
    for (const char* term : {"A warp is 32 threads that step together, and a lane is one of them.",
                             "A transaction moves a sector (32 bytes of a buffer), or a word from each bank "
                             "(1/32 of shared memory)."})
        drawText(theme.small, box.cutTop(height).min + ImVec2(theme.px(10), 0), dim,
                 elide(theme.small, term, box.width() - theme.px(12)));
    const Box head = box.cutTop(height);
    fill(head, colours.raised);
    drawRow(head, "line", "access", titles, {dim, dim, dim, dim, dim}, dim);
    const Pane pane("lines", box, {}, Pane::scrolling);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, 0});
    for (std::size_t index = 0; index < picture.lines.size(); ++index) {
        const AccessLine& line = picture.lines[index];
        ImGui::PushID(static_cast<int>(index));
        if (ImGui::InvisibleButton("line", {std::max(box.width(), 1.0F), height})) {
            line_ = index;
            execution_.reset();
            if (shell.maximised != PaneId::Inspector)
                shell.jumpTo = Location{line.where.file, line.where.line};
        }
        ImGui::PopID();
        if (!ImGui::IsItemVisible())
            continue;
        const Box row = itemBox();
        if (index == line_ || ImGui::IsItemHovered())
            fill(row, index == line_ ? colours.selection : colours.hover);
        const sim::AccessCost& cost = line.cost;
        const double busy = busyShare(line);
        const auto ink = [&](bool wasteful) { return wasteful ? colours.warning : colours.text; };
        drawRow(row, fmt::format("{}:{}", fileNameOf(line.where.file), line.where.line),
                fmt::format("{} {}", line.verb, line.variable),
                {formatCount(cost.requests), fmt::format("{:.0f}%", 100 * busy),
                 formatCount(cost.transactions), formatCount(cost.ideal),
                 !line.shared ? "–"
                 : cost.bankConflicts > 0
                     ? fmt::format("{} ({}-way)", formatCount(cost.bankConflicts), cost.ways)
                     : "0"},
                {colours.text, ink(busy < 0.5), ink(cost.transactions > cost.ideal), dim,
                 line.shared ? ink(cost.bankConflicts > 0) : dim},
                colours.text);
    }
    ImGui::PopStyleVar();
}

std::optional<std::size_t> AccessView::drawExecutions(const Theme& theme, const AccessLine& line, Box box) {
    const std::size_t count = line.executions.size();
    drawText(theme.small, box.cutTop(fontSize(theme.small) + theme.px(3)).min, theme.colours.dimText,
             "Transactions, each time");
    drawText(theme.small, box.cutBottom(fontSize(theme.small) + theme.px(2)).max, theme.colours.dimText,
             line.executionCount > count
                 ? fmt::format("first {} of {}", count, formatCount(line.executionCount))
                 : "",
             {1, 1});
    if (box.empty() || count == 0)
        return std::nullopt;
    std::uint64_t most = 1;
    for (const auto& execution : line.executions)
        most = std::max(most, execution.cost.transactions);
    ImGui::SetCursorScreenPos(box.min);
    const bool clicked = ImGui::InvisibleButton("executions", box.size());
    const float height = std::min(fontSize(theme.smallMono) + theme.px(2), box.height() / count);
    const bool numbered = height >= fontSize(theme.smallMono) * 0.8F;
    const float margin = numbered ? textWidth(theme.smallMono, std::to_string(most)) + theme.px(8) : 0;
    std::optional<std::size_t> pointed;
    for (std::size_t index = 0; index < count; ++index) {
        const auto& execution = line.executions[index];
        Box row = box.cutTop(height);
        if (ImGui::IsItemHovered() && row.contains(ImGui::GetMousePos())) {
            pointed = index;
            tooltip(theme, fmt::format("{} to {}\n{}", execution.lowest, execution.highest,
                                       costText(execution.cost, line.shared)));
        }
        if (pointed == index || execution_ == index)
            fill(row, theme.colours.hover);
        if (numbered)
            drawText(theme.smallMono, {row.max.x - theme.px(2), row.centre().y}, theme.colours.text,
                     std::to_string(execution.cost.transactions), {1, 0.5F});
        const float unit = (row.width() - margin) / static_cast<float>(most);
        Box bar = row.inset(0, height / 6).cutLeft(unit * execution.cost.transactions);
        fill(bar.cutLeft(unit * execution.cost.ideal), executionColour(theme, index, count));
        fill(bar, theme.colours.warning);
    }
    if (clicked)
        execution_ = execution_ == pointed ? std::nullopt : pointed;
    return pointed ? pointed : execution_;
}

void AccessView::draw(Shell& shell, const ThreadInspector& inspector, Box box) {
    const Theme& theme = shell.theme;
    const sim::AccessPicture& picture = inspector.picture();
    if (picture.lines.empty())
        return drawMessage(theme, box, "This group touches no buffer, image or shared memory.");
    if (recording_ != inspector.recordings()) {
        recording_ = inspector.recordings();
        line_ = std::ranges::max_element(picture.lines, {},
                                         [&](const AccessLine& line) {
                                             return std::pair(sameLine(line.where, wanted),
                                                              line.cost.transactions);
                                         }) -
                picture.lines.begin();
        wanted = {};
        execution_.reset();
    }
    const FontScope font(theme.small);
    const Pane pane("accesses", box);
    const float rows = (fontSize(theme.small) + theme.px(4)) * (picture.lines.size() + 1);
    drawLines(shell, picture, box.cutTop(std::min(rows + 1, box.height() * 0.42F)));
    fill(box.cutTop(theme.px(1)), theme.colours.border);

    box = box.inset(theme.px(10), theme.px(8));
    const Box model = box.cutBottom(ImGui::CalcTextSize(sim::memoryModel, nullptr, false, box.width()).y);
    ImGui::GetWindowDrawList()->AddText(theme.small, fontSize(theme.small), model.min, theme.colours.dimText,
                                        sim::memoryModel, nullptr, model.width());
    box.cutBottom(theme.px(4));
    const AccessLine& line = picture.lines[line_];
    const auto alone = drawExecutions(theme, line, box.cutRight(theme.px(150)));
    box.cutRight(theme.px(14));
    drawAddresses(theme, line, alone, picture.threads, inspector.trace().thread.lane, box);
}

} // namespace gpulab
