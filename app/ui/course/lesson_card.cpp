#include "ui/course/lesson_card.h"

#include "base/quantity.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr int summaryLines = 4;

float coverHeight(float width) {
    return std::round(width / 2);
}

/// A lesson's picture, or a plain ground where it has none.
void drawCover(Shell& shell, const CatalogEntry& lesson, const Box& box) {
    constexpr ImDrawFlags corners = ImDrawFlags_RoundCornersTop;
    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float rounding = shell.theme.px(8);
    const Picture& picture = shell.pictures.get(lesson.picture);
    if (!picture.id())
        return list.AddRectFilled(box.min, box.max, shell.theme.colours.selection, rounding, corners);
    // Cropped to the box, never stretched.
    const float ratio = box.width() * picture.size().y / (box.height() * picture.size().x);
    const ImVec2 half = ImVec2(std::min(1.0F, ratio), std::min(1.0F, 1 / ratio)) * 0.5F;
    list.AddImageRounded(picture.id(), box.min, box.max, ImVec2(0.5F, 0.5F) - half, ImVec2(0.5F, 0.5F) + half,
                         IM_COL32_WHITE, rounding, corners);
}

void drawNumber(const Theme& theme, std::size_t lesson, bool finished, ImVec2 centre) {
    ImGui::GetWindowDrawList()->AddCircleFilled(centre, theme.px(12),
                                                finished ? theme.colours.good : IM_COL32(14, 16, 22, 225));
    drawText(theme.small, centre, finished ? theme.colours.onAccent : IM_COL32_WHITE,
             std::to_string(lesson + 1), {0.5F, 0.5F});
}

void drawTag(const Theme& theme, ImVec2 rightMiddle, const std::string& text, ImU32 colour) {
    const ImVec2 half{textWidth(theme.small, text) / 2 + theme.px(9), theme.px(11)};
    const ImVec2 centre{rightMiddle.x - half.x, rightMiddle.y};
    fill({centre - half, centre + half}, colour, half.y);
    drawText(theme.small, centre, theme.colours.onAccent, text, {0.5F, 0.5F});
}

/// Whole lines only; the last one ends in an ellipsis if there is more.
void drawSummary(const Theme& theme, std::string_view text, Box box) {
    while (!text.empty() && box.height() >= fontSize(theme.small)) {
        const ImVec2 corner = box.cutTop(fontSize(theme.small) + theme.px(1)).min;
        const char* end = text.data() + text.size();
        if (box.height() >= fontSize(theme.small))
            end = wrapPosition(theme.small, text.data(), end, box.width());
        drawText(theme.small, corner, theme.colours.dimText,
                 elide(theme.small, std::string(text.data(), end), box.width() + 1));
        text = trim(text.substr(end - text.data()));
    }
}

/// Titles if they fit, and else the numbers on the cards.
std::string prerequisiteLine(const Theme& theme, const Course& course, std::size_t lesson, float width) {
    Names titles;
    Names numbers;
    for (const std::size_t earlier : course.prerequisites(lesson)) {
        titles.push_back(course.lessons()[earlier].title);
        numbers.push_back(std::to_string(earlier + 1));
    }
    if (titles.empty())
        return "";
    const std::string named = "After " + join(titles, ", ");
    return textWidth(theme.small, named) <= width
               ? named
               : fmt::format("After lesson{} {}", numbers.size() > 1 ? "s" : "", join(numbers, ", "));
}

} // namespace

std::string describe(const LessonStatus& status) {
    const std::size_t count = status.passed.size();
    return count == 0          ? ""
           : status.finished() ? "done"
           : status.begun      ? fmt::format("{} of {}", status.passedCount(), count)
                               : quantity(count, "task");
}

void drawTaskSegments(const Theme& theme, const LessonStatus& status, const Box& box) {
    const float step = (box.width() + theme.px(3)) / static_cast<float>(status.passed.size());
    float left = box.min.x;
    for (std::size_t task = 0; task < status.passed.size(); ++task) {
        const ImU32 colour = status.passed[task]    ? theme.colours.good
                             : status.skipped[task] ? theme.colours.warning
                                                    : faded(theme.colours.dimText, 0.28F);
        fill({{std::round(left), std::round(box.centre().y) - theme.px(2)},
              {std::round(left + step) - theme.px(3), std::round(box.centre().y) + theme.px(3)}},
             colour, theme.px(2));
        left += step;
    }
}

float cardHeight(const Theme& theme, float width) {
    return coverHeight(width) + theme.px(76) + summaryLines * (fontSize(theme.small) + theme.px(1));
}

void drawCard(Shell& shell, const Course& course, std::size_t lesson, const Box& card, CardState state) {
    Theme& theme = shell.theme;
    const Palette& colours = theme.colours;
    const CatalogEntry& entry = course.lessons()[lesson];
    const LessonStatus status = course.status(lesson);
    theme.needGlyphs(entry.title + entry.summary);
    fill(card, faded(colours.raised, state.pointed ? 1 : 0.5F), theme.px(8));

    Box rest = card;
    const Box cover = rest.cutTop(coverHeight(card.width()));
    drawCover(shell, entry, cover);
    drawNumber(theme, lesson, status.finished(), cover.min + ImVec2(theme.px(20), theme.px(20)));
    const ImVec2 tag{cover.max.x - theme.px(8), cover.min.y + theme.px(20)};
    if (state.prerequisite && !status.finished())
        drawTag(theme, tag, "Best done first", colours.warning);
    else if (state.suggested)
        drawTag(theme, tag,
                status.begun  ? "Continue"
                : lesson == 0 ? "Start here"
                              : "Up next",
                colours.accent);
    const bool outlined = state.pointed || state.prerequisite;
    ImGui::GetWindowDrawList()->AddRect(card.min, card.max,
                                        !outlined           ? colours.border
                                        : state.pointed     ? colours.accent
                                        : status.finished() ? colours.good
                                                            : colours.warning,
                                        theme.px(8), 0, theme.px(outlined ? 2 : 1));

    rest = rest.inset(theme.px(11), theme.px(8));
    drawText(theme.bold, rest.cutTop(theme.px(21)).min, colours.text,
             elide(theme.bold, entry.title, rest.width()));
    Box progress = rest.cutBottom(theme.px(18));
    const std::string count = describe(status);
    drawText(theme.small, {progress.max.x, progress.centre().y},
             status.finished() ? colours.good : colours.dimText, count, {1, 0.5F});
    progress.cutRight(theme.px(52));
    drawTaskSegments(theme, status, progress);
    const std::string after = prerequisiteLine(theme, course, lesson, rest.width());
    if (!after.empty())
        drawText(theme.small, rest.cutBottom(theme.px(17)).min,
                 course.unfinishedPrerequisites(lesson).empty() ? colours.good : colours.text,
                 elide(theme.small, after, rest.width()));
    drawSummary(theme, entry.summary, rest);
}

} // namespace gpulab
