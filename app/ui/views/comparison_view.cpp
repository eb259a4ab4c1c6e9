#include "ui/views/view_context.h"

#include <cmath>

namespace gpulab {
namespace {

/// Says what differs. True if the user wants the live views back.
bool drawBanner(Shell& shell, const Comparison& comparison, Box& box) {
    Theme& theme = shell.theme;
    const std::string& message = comparison.message();
    theme.needGlyphs(message);
    const char* back = "Back to live views";
    const float buttonWidth = shell.exporting ? 0 : textWidth(theme.body, back) + theme.px(28);
    const float width = std::max(theme.px(60), box.width() - buttonWidth - theme.px(20));
    const float height = std::clamp(ImGui::CalcTextSize(message.c_str(), nullptr, false, width).y,
                                    ImGui::GetFrameHeight(), 4 * ImGui::GetFontSize());
    Box banner = box.cutTop(height + theme.px(12));
    fill(banner, faded(theme.colours.error, 0.13F));
    const Box button = banner.cutRight(buttonWidth);
    {
        const Pane pane("message", banner, {theme.px(10), theme.px(6)});
        if (height == ImGui::GetFrameHeight())
            ImGui::AlignTextToFramePadding();
        wrapped(theme.colours.text, message);
    }
    if (shell.exporting)
        return false;
    ImGui::SetCursorScreenPos({button.min.x + theme.px(4), button.centre().y - ImGui::GetFrameHeight() / 2});
    const bool clicked = primaryButton(theme, back);
    tooltip(theme, "They also come back with your next edit (Shift+F8)");
    return clicked;
}

void drawTools(const Theme& theme, Comparison& comparison) {
    const Evidence& evidence = comparison.evidence();
    int mode = static_cast<int>(comparison.mode());
    if (segmented(theme, "mode", {evidence.yours.shape.width > 0 ? "Image" : "Heat", "Table", "Plot"}, mode))
        comparison.show(static_cast<ViewMode>(mode), comparison.number());
    ImGui::SameLine();
    const std::vector<Field>& numbers = comparison.numbers();
    const bool chooses = comparison.mode() == ViewMode::Image
                             ? fieldsOf(evidence.yours.shape.element).size() > 1
                             : numbers.size() > 1;
    if (chooses) {
        if (beginDropDown(theme, "number", numbers[comparison.number()].path, theme.px(130),
                          theme.colours.text)) {
            for (std::size_t i = 0; i < numbers.size(); ++i)
                if (ImGui::MenuItem(numbers[i].path.c_str(), nullptr, i == comparison.number()))
                    comparison.show(comparison.mode(), i);
            ImGui::EndPopup();
        }
        ImGui::SameLine();
    }
    const bool zoomed = comparison.mode() == ViewMode::Image && comparison.camera.zoom > 1;
    if (flatButton(theme, zoomed ? Icon::Shrink : Icon::Expand,
                   zoomed ? "Whole picture" : "First difference"))
        zoomed ? void(comparison.camera = {}) : comparison.goToFirst();

    Names notes;
    if (evidence.sorted)
        notes.emplace_back("sorted: any order will do");
    if (evidence.skipped > 0)
        notes.push_back("from element " + formatCount(evidence.skipped));
    ImGui::SameLine();
    const std::string note = elide(theme.small, join(notes, ", "), ImGui::GetContentRegionAvail().x);
    alignRight(textWidth(theme.small, note));
    ImGui::AlignTextToFramePadding();
    label(theme.colours.dimText, note);
}

/// Side by side, unless wide pictures come out much larger one above the other.
std::array<Box, 3> arrange(const Theme& theme, const Comparison& comparison, Box box) {
    const ViewSummary& image = *comparison.views[0].data.content.summary;
    const float labels = theme.px(44);
    const auto scale = [&](float width, float height) {
        return std::min(width / image.width, (height - labels) / image.height);
    };
    const float gap = theme.px(3);
    const auto cut = [&](Box& from, float parts, bool across) {
        const float size = std::round(((across ? from.width() : from.height()) - gap * (parts - 1)) / parts);
        const Box part = across ? from.cutLeft(size) : from.cutTop(size);
        fill(across ? from.cutLeft(gap) : from.cutTop(gap), theme.colours.window);
        return part;
    };
    if (comparison.mode() == ViewMode::Plot)
        return {cut(box, 3, false), cut(box, 2, false), box};
    if (comparison.mode() == ViewMode::Image &&
        scale(box.width() / 2, box.height() / 2) > 1.15F * scale(box.width() / 3, box.height())) {
        Box top = cut(box, 2, false);
        return {cut(top, 2, true), top, box};
    }
    return {cut(box, 3, true), cut(box, 2, true), box};
}

std::string summaryOf(const Comparison& comparison, std::size_t side) {
    const ViewSummary& summary = *comparison.views[side].data.content.summary;
    const ChannelStatistics& first = summary.statistics.channels[0];
    if (side == Comparison::Difference)
        return fmt::format("{} of {} differ, by up to {}", formatCount(first.nonZero),
                           formatCount(summary.shape.count), shortNumber(first.max));
    if (comparison.mode() == ViewMode::Image && summary.shape.width > 0)
        return fmt::format("{}x{}", summary.width, summary.height);
    return fmt::format("min {}   max {}", shortNumber(first.min), shortNumber(first.max));
}

void drawSide(ViewContext& view, Comparison& comparison, Box box) {
    const Theme& theme = view.theme();
    const Palette& colours = theme.colours;
    const Pane pane("side", box);
    const Box title = box.cutTop(fontSize(theme.bold) + theme.px(8)).inset(theme.px(8), 0);
    const Box footer = box.cutBottom(fontSize(theme.small) + theme.px(7)).inset(theme.px(8), theme.px(3));
    drawText(theme.bold, {title.min.x, title.centre().y},
             std::array{colours.error, colours.good, colours.text}[view.index],
             std::array{"Yours", "Expected", "Difference"}[view.index], {0, 0.5F});
    if (box.empty())
        return;
    {
        const Pane inside("content", box);
        const auto isWrong = [&](std::size_t row) {
            return view.index != Comparison::Expected && comparison.isWrong(row);
        };
        if (comparison.mode() == ViewMode::Table)
            drawTable(theme, view.settings, view.data, box, {comparison.evidence().skipped, isWrong, true});
        else
            (comparison.mode() == ViewMode::Image ? drawImage : drawPlot)(view, box);
    }
    ImFont* font = view.readout.empty() ? theme.small : theme.smallMono;
    drawText(
        font, footer.min, view.readout.empty() ? colours.dimText : colours.text,
        elide(font, view.readout.empty() ? summaryOf(comparison, view.index) : view.readout, footer.width()));
}

} // namespace

void drawComparison(Shell& shell, LessonSession& session, std::span<ViewPictures> pictures, Box box) {
    const Theme& theme = shell.theme;
    Comparison& comparison = *session.comparison;
    const Pane pane("comparison", box);
    const bool back = drawBanner(shell, comparison, box);
    if (!shell.exporting) {
        const FontScope font(theme.small);
        const Pane row("tools", box.cutTop(ImGui::GetFrameHeight() + theme.px(10)),
                       {theme.px(6), theme.px(5)});
        drawTools(theme, comparison);
    }
    fill(box.cutTop(theme.px(1)), theme.colours.border);
    comparison.update();
    const std::array<Box, 3> boxes = arrange(theme, comparison, box);
    for (std::size_t side = 0; side < boxes.size(); ++side) {
        auto& [settings, data] = comparison.views[side];
        ViewContext view{shell, session, side, settings, data, comparison.camera, pictures[side]};
        view.live = false;
        ImGui::PushID(static_cast<int>(side));
        drawSide(view, comparison, boxes[side]);
        ImGui::PopID();
        for (Comparison::View& other : comparison.views) {
            other.settings.firstRow = settings.firstRow;
            other.settings.plotFirst = settings.plotFirst;
            other.settings.plotCount = settings.plotCount;
        }
    }
    if (back)
        session.comparison.reset();
}

} // namespace gpulab
