#include "ui/course/gallery.h"

#include "base/files.h"
#include "base/paths.h"
#include "ui/course/lesson_card.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr std::size_t recentShown = 5;

/// Takes a strip of the current window's width.
Box takeRow(float height) {
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, height});
    return itemBox();
}

void section(const Theme& theme, const char* title) {
    ImGui::Dummy({0, theme.px(10)});
    const FontScope font(theme.bold);
    label(theme.colours.text, title);
}

void drawSuggestion(Shell& shell, const Course& course, std::size_t lesson) {
    Theme& theme = shell.theme;
    const CatalogEntry& entry = course.lessons()[lesson];
    const LessonStatus status = course.status(lesson);
    const std::string& task = entry.tasks[status.nextTask().value_or(0)].title;
    theme.needGlyphs(entry.title + task);
    Box card = takeRow(theme.px(126));
    fill(card, theme.colours.panel, theme.px(8));
    ImGui::GetWindowDrawList()->AddRect(card.min, card.max, theme.colours.accent, theme.px(8), 0,
                                        theme.px(1));
    const ImVec2 below = ImGui::GetCursorScreenPos();
    card = card.inset(theme.px(12), theme.px(12));
    drawText(theme.heading, card.cutTop(theme.px(25)).min, theme.colours.text,
             elide(theme.heading, entry.title, card.width()));
    drawText(theme.small, card.cutTop(theme.px(19)).min, theme.colours.dimText,
             elide(theme.small, (status.begun ? "Next: " : "First: ") + task, card.width()));
    drawTaskSegments(theme, status, card.cutTop(theme.px(16)));

    const Box button = card.cutBottom(theme.px(32));
    ImGui::SetCursorScreenPos(button.min);
    const FontScope font(theme.bold);
    const std::string verb = status.begun  ? "Continue"
                             : lesson == 0 ? "Start here"
                                           : fmt::format("Start lesson {}", lesson + 1);
    if (primaryButton(theme, verb.c_str(), button.size()))
        shell.openPath = entry.name;
    ImGui::SetCursorScreenPos(below);
}

void drawOwn(Shell& shell, const Course& course, const Names& recent, const std::vector<Action>& own) {
    Theme& theme = shell.theme;
    section(theme, "Your own");
    for (const Action& action : own) {
        const bool offers = !action.submenu.empty();
        if (flatButton(theme, offers ? Icon::Plus : Icon::Folder, action.label))
            offers ? ImGui::OpenPopup(action.label.c_str()) : action.run();
        if (beginPopupBelow(action.label.c_str())) {
            drawActions(action.submenu);
            ImGui::EndPopup();
        }
    }
    if (!recent.empty())
        section(theme, "Recent");
    for (std::size_t i = 0; i < std::min(recent.size(), recentShown); ++i) {
        const std::string& path = recent[i];
        const std::optional<std::size_t> lesson = course.indexOf(path);
        const std::string name =
            lesson ? course.lessons()[*lesson].title
                   : fileNameOf(toLower(fileNameOf(path)) == "lesson.json" ? folderOf(path) : path);
        theme.needGlyphs(path);
        const float room = ImGui::GetContentRegionAvail().x - theme.px(34);
        if (flatButton(theme, Icon::File, elide(theme.body, name, room) + "##" + path,
                       lesson ? "" : shortPath(path)))
            shell.openPath = path;
    }
}

std::string totals(const Course& course) {
    std::size_t tasks = 0;
    int passed = 0;
    int skipped = 0;
    int finished = 0;
    for (std::size_t lesson = 0; lesson < course.lessons().size(); ++lesson) {
        const LessonStatus status = course.status(lesson);
        tasks += status.passed.size();
        passed += status.passedCount();
        skipped += status.skippedCount();
        finished += status.finished();
    }
    return passed == 0 ? fmt::format("{} lessons, {} tasks. Take them in order, or open any.",
                                     course.lessons().size(), tasks)
                       : fmt::format("{} of {} lessons done, {} of {} tasks passed{}", finished,
                                     course.lessons().size(), passed, tasks,
                                     skipped > 0 ? fmt::format(", {} not checked here", skipped) : "");
}

} // namespace

bool Gallery::moveSelection(const KeyEvents& keys, int start, int columns, int count) {
    const std::optional<std::size_t> before = selected_;
    for (const KeyEvent& event : keys) {
        const int step = event.key == Key::Right  ? 1
                         : event.key == Key::Left ? -1
                         : event.key == Key::Down ? columns
                         : event.key == Key::Up   ? -columns
                                                  : 0;
        if (step != 0 && count > 0)
            selected_ = std::clamp(static_cast<int>(selected_.value_or(start)) + step, 0, count - 1);
    }
    return selected_ != before;
}

void Gallery::drawCards(Shell& shell, const Course& course, std::optional<std::size_t> suggested,
                        const Box& box) {
    Theme& theme = shell.theme;
    const Pane pane("course", box,
                    {std::max(theme.px(20), std::round((box.width() - theme.px(1400)) / 2)), theme.px(16)},
                    Pane::scrolling);
    const Box heading = takeRow(theme.px(30));
    drawText(theme.heading, {heading.min.x, heading.centre().y}, theme.colours.text, course.title, {0, 0.5F});
    drawText(theme.small, {heading.max.x, heading.centre().y}, theme.colours.dimText,
             elide(theme.small, totals(course),
                   heading.width() - textWidth(theme.heading, course.title) - theme.px(16)),
             {1, 0.5F});

    const float gap = theme.px(12);
    const float room = heading.width() + gap;
    const int columns = static_cast<int>(std::max(1.0F, room / theme.px(220)));
    const float width = std::max(1.0F, std::floor(room / static_cast<float>(columns) - gap));
    const int count = static_cast<int>(course.lessons().size());
    const bool moved = moveSelection(shell.keys, static_cast<int>(suggested.value_or(0)), columns, count);
    if (const ImVec2 motion = ImGui::GetIO().MouseDelta; motion.x != 0 || motion.y != 0)
        selected_.reset();
    const std::optional<std::size_t> hovered = std::exchange(hovered_, std::nullopt);
    const std::optional<std::size_t> pointed = selected_ ? selected_ : hovered;
    const auto earlier = pointed ? course.prerequisites(*pointed) : std::vector<std::size_t>();

    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {gap, gap});
    for (std::size_t i = 0; i < course.lessons().size(); ++i) {
        if (i % columns != 0)
            ImGui::SameLine();
        if (ImGui::InvisibleButton(course.lessons()[i].name.c_str(), {width, cardHeight(theme, width)}))
            shell.openPath = course.lessons()[i].name;
        if (ImGui::IsItemHovered()) {
            ImGui::SetMouseCursor(ImGuiMouseCursor_Hand);
            hovered_ = i;
        }
        if (moved && selected_ == i)
            ImGui::SetScrollHereY();
        if (ImGui::IsItemVisible())
            drawCard(shell, course, i, itemBox(), {suggested == i, pointed == i, contains(earlier, i)});
    }
    ImGui::PopStyleVar();
}

void Gallery::draw(Shell& shell, const Course& course, const Names& recent, const std::vector<Action>& own,
                   Box box) {
    Theme& theme = shell.theme;
    const std::optional<std::size_t> suggested = course.suggested(recent);
    {
        const Box side = box.cutLeft(std::min(theme.px(252), box.width() / 2));
        fill(side, theme.colours.window);
        const Pane pane("welcome", side, {theme.px(18), theme.px(18)}, Pane::scrolling);
        {
            const FontScope font(theme.title);
            wrapped(theme.colours.text, "Learn GPU compute by changing it");
        }
        wrapped(theme.colours.dimText, "Edit a kernel, and watch the textures, buffers and timings follow.");
        ImGui::Dummy({0, theme.px(6)});
        if (suggested)
            drawSuggestion(shell, course, *suggested);
        else if (!course.lessons().empty() && course.status(0).finished())
            wrapped(theme.colours.good, "You have finished the course. Now write a kernel of your own.");
        drawOwn(shell, course, recent, own);
    }
    drawCards(shell, course, suggested, box);
    if (const auto chosen = selected_ ? selected_ : suggested;
        chosen && contains(shell.keys, KeyEvent{Key::Enter})) {
        shell.openPath = course.lessons()[*chosen].name;
        selected_.reset();
    }
}

} // namespace gpulab
