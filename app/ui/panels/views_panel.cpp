#include "ui/panels/views_panel.h"

#include "base/clock.h"
#include "formats/data_file.h"

#include <cmath>

namespace gpulab {
namespace {

/// The grid that gives the largest squares. Its last row shares the full width.
std::vector<Box> arrange(std::size_t count, Box box, float gap) {
    std::size_t columns = 1;
    const auto side = [&](std::size_t across) {
        return std::min(box.width() / across, box.height() / std::ceil(static_cast<float>(count) / across));
    };
    for (std::size_t across = 2; across <= count; ++across)
        if (side(across) > side(columns))
            columns = across;
    std::vector<Box> boxes;
    for (std::size_t rows = (count + columns - 1) / columns; rows > 0; --rows) {
        Box line = box.cutTop(std::round((box.height() - gap * (rows - 1)) / rows));
        box.cutTop(gap);
        for (std::size_t left = std::min(columns, count - boxes.size()); left > 0; --left) {
            boxes.push_back(line.cutLeft(std::round((line.width() - gap * (left - 1)) / left)));
            line.cutLeft(gap);
        }
    }
    return boxes;
}

/// Shows where a link has led, even if that view was shown already.
void drawFadingOutline(const Theme& theme, const Box& box, double age) {
    constexpr double seconds = 1.2;
    if (age >= seconds)
        return;
    const Pane above("outline", box, {}, Pane::fixed | ImGuiWindowFlags_NoInputs);
    const Box edge = box.inset(theme.px(1), theme.px(1));
    ImGui::GetWindowDrawList()->AddRect(edge.min, edge.max,
                                        faded(theme.colours.accent, static_cast<float>(1 - age / seconds)),
                                        theme.px(3), 0, theme.px(3));
}

RowMarks marksOf(const ViewContext& view, const ResourceInfo& resource) {
    if (resource.primitiveVertices == 0)
        return {};
    const Primitives primitives = primitivesOf(view);
    return {.corners = primitives.corners, .rows = primitives.vertices};
}

/// A table and a wireframe of the same vertices point out the same primitive.
void shareMark(const ViewSettings& from, std::vector<ViewSettings>& views) {
    for (ViewSettings& view : views)
        if (&view != &from && view.probe == from.probe) {
            view.markedRow = from.markedRow;
            if (from.markedRow)
                view.firstRow = static_cast<double>(*from.markedRow);
        }
}

} // namespace

void ViewsPanel::draw(Shell& shell, LessonSession& session, Box box) {
    const Theme& theme = shell.theme;
    whole_ = box;
    drawnIn_ = ImGui::GetFrameCount();
    if (session.comparison && !(shell.exporting && shell.exporting->part == Shot::Part::OneView)) {
        boxes_.clear();
        return drawComparison(shell, session, pictures_, box);
    }
    boxes_ = arrange(session.views.size(), box, theme.px(3));
    // A picture to paint on needs the room more than the table beside it.
    if (session.lesson().usesMouse && boxes_.size() == 2 && session.views[0].mode == ViewMode::Image &&
        session.views[1].mode == ViewMode::Table) {
        boxes_[1] = box;
        boxes_[0] = boxes_[1].cutLeft(std::round(std::max(box.width() / 2, box.width() - theme.px(150))));
        boxes_[1].cutLeft(theme.px(3));
    }
    current_ = current(session);
    if (boxes_.empty())
        drawMessage(theme, box,
                    session.worker.waiting() ? "Loading…"
                    : session.stale()        ? "Nothing has run yet: see Problems."
                                             : "This lesson has no views.");
    for (std::size_t i = 0; i < boxes_.size(); ++i) {
        ViewSettings& settings = session.views[i];
        ViewContext view{
            shell,       session, i, settings, session.viewData(i), linked ? camera_ : settings.camera,
            pictures_[i]};
        if (!linked && i == 0)
            camera_ = settings.camera;
        settings.camera = view.camera;
        const Box& own = boxes_[i];
        fill(Box{{own.max.x, own.min.y}, own.max + ImVec2(theme.px(3), theme.px(3))}.within(box),
             theme.colours.window);
        fill(Box{{own.min.x, own.max.y}, own.max + ImVec2(0, theme.px(3))}.within(box), theme.colours.window);
        ImGui::PushID(static_cast<int>(i));
        const std::optional<std::size_t> marked = settings.markedRow;
        drawView(view, own);
        if (settings.markedRow != marked && session.capture(settings.probe))
            shareMark(settings, session.views);
        drawFadingOutline(theme, own, now() - settings.pointedOutAt);
        ImGui::PopID();
        pictureBoxes_[i] = view.picture;
    }
    if (closing_)
        remove(session, *std::exchange(closing_, std::nullopt));
}

void ViewsPanel::drawView(ViewContext& view, Box box) {
    const Theme& theme = view.theme();
    const Pane pane("view", box);
    if (ImGui::IsWindowHovered(ImGuiHoveredFlags_ChildWindows) && ImGui::IsAnyMouseDown())
        current_ = view.index;
    const auto findResource = [&] {
        const ResourceInfo* found = view.session.resource(view.settings.probe.resource);
        if (found)
            chooseDefaults(view.settings, *found);
        return found;
    };
    findResource();
    drawHeader(view, box.cutTop(view.shell.headerHeight()));
    const ResourceInfo* resource = findResource(); // The header may have chosen another.
    // A presenter needs the row only to step through a loop.
    const bool plain = view.shell.exporting || (view.shell.presenting && view.settings.probe.after.empty());
    if (hasToolRow(view) && !plain) {
        const FontScope font(theme.small);
        const Pane row("tools", box.cutTop(ImGui::GetFrameHeight() + theme.px(6)),
                       {theme.px(6), theme.px(2)});
        drawToolRow(view);
    }

    view.picture = box;
    const ViewUpdate& content = view.data.content;
    if (!resource || !content.summary)
        return drawMessage(theme, box,
                           view.session.playback.held() ? "Paused: nothing has run yet."
                           : content.problem.empty() && view.session.stale()
                               ? "Nothing has run yet: see Problems."
                               : content.problem);
    const Footer footer(view, *resource, timed, box);
    if (view.settings.histogram)
        drawHistogram(view, box.cutBottom(std::min(theme.px(64), box.height() / 2)));
    if (box.empty())
        return;
    view.picture = box;
    {
        const Pane inside("content", box);
        const ViewMode mode = *view.settings.mode;
        const bool picture = mode == ViewMode::Image || mode == ViewMode::Wireframe;
        if (mode == ViewMode::Table)
            drawTable(theme, view.settings, view.data, box, marksOf(view, *resource), &view);
        else
            (mode == ViewMode::Image ? drawImage : picture ? drawWireframe : drawPlot)(view, box);
        // A window of its own puts the badges above a table's cells.
        const Pane above("badges", box, {}, Pane::fixed | ImGuiWindowFlags_NoInputs);
        if (!view.bare())
            drawBadges(view, box.inset(theme.px(6), theme.px(picture ? 6 : 1)));
        if (view.shell.picking && !view.shell.exporting && mode != ViewMode::Wireframe)
            drawBadge(theme, {box.centre().x, box.min.y + theme.px(6)}, {0.5F, 0}, "Click to pick",
                      badgeAmber);
    }
    footer.draw(view, *resource);
}

void ViewsPanel::drawHeader(ViewContext& view, const Box& box) {
    Shell& shell = view.shell;
    const Theme& theme = shell.theme;
    const Pane pane("header", box, {theme.px(3), theme.px(3)});
    if (shell.exporting) {
        const Probe& probe = view.settings.probe;
        const ImVec2 start{box.min.x + theme.px(8), box.centre().y};
        drawText(theme.bold, start, theme.colours.text, probe.resource, {0, 0.5F});
        if (!probe.after.empty())
            drawText(theme.body, start + ImVec2(textWidth(theme.bold, probe.resource) + theme.px(6), 0),
                     theme.colours.dimText, momentText(probe), {0, 0.5F});
        return;
    }

    // The buttons that concern the whole pane sit at its top right.
    const bool corner = box.min.y <= whole_.min.y && box.max.x >= whole_.max.x - 1;
    const std::size_t count = view.session.views.size();
    // In a narrow view, the title needs their room, and the options menu stands in for them.
    const bool roomy = box.width() >= theme.px(230);
    const bool closes = roomy && count > 1;
    const bool adds = box.width() >= theme.px(280) && corner && count < maxViews;
    const float buttons = ImGui::GetFrameHeight() * (1 + closes + corner + adds);
    drawSourceMenus(view, ImGui::GetContentRegionAvail().x - buttons - theme.px(8));
    alignRight(buttons);
    if (flatButton(theme, Icon::Options, "##options", "Channels, range, colours, compare, export"))
        ImGui::OpenPopup("options");
    if (beginPopupBelow("options")) {
        if (view.data.content.summary && view.settings.mode &&
            view.session.resource(view.settings.probe.resource))
            drawOptions(view);
        ImGui::Separator();
        if (ImGui::MenuItem("Load data from a file…"))
            askForInput(shell, view.session, view.index);
        if (ImGui::MenuItem("Export as displayed…"))
            shell.shot = {Shot::Part::OneView, view.index};
        if (ImGui::MenuItem("Export raw data…"))
            askForRawExport(shell, view.session, view.index);
        if (!adds && ImGui::MenuItem("Add a view", nullptr, false, count < maxViews))
            shell.addView = true;
        if (!roomy && ImGui::MenuItem("Close this view", nullptr, false, count > 1))
            closing_ = view.index;
        ImGui::EndPopup();
    }
    const auto button = [&](Icon icon, const char* tip) {
        ImGui::SameLine(0, 0);
        return flatButton(theme, icon, std::string("##") + tip, tip);
    };
    if (closes && button(Icon::Close, "Close this view"))
        closing_ = view.index;
    if (adds && button(Icon::Plus, "Add a view"))
        shell.addView = true;
    const bool filling = shell.maximised == PaneId::Views;
    if (corner &&
        button(filling ? Icon::Shrink : Icon::Expand, filling ? "Back to all panes" : "Fill the window"))
        shell.maximised = filling ? PaneId::None : PaneId::Views;
}

std::size_t ViewsPanel::current(const LessonSession& session) const {
    return std::min(current_, std::max<std::size_t>(session.views.size(), 1) - 1);
}

std::string ViewsPanel::resourceAt(const LessonSession& session, ImVec2 point) const {
    for (std::size_t i = 0; i < std::min(boxes_.size(), session.views.size()); ++i)
        if (drawnIn_ == ImGui::GetFrameCount() && boxes_[i].contains(point))
            return session.views[i].probe.resource;
    return "";
}

Box ViewsPanel::boxOf(const Shot& shot) const {
    if (shot.part == Shot::Part::OneView && shot.view >= boxes_.size())
        failInput({}, fmt::format("there is no view {}", shot.view + 1));
    return shot.part == Shot::Part::OneView ? pictureBoxes_[shot.view] : whole_;
}

void ViewsPanel::add(LessonSession& session) {
    session.comparison.reset();
    const std::vector<ResourceInfo>& resources = session.lesson().resources;
    std::vector<ViewSettings>& views = session.views;
    const auto unseen = std::find_if(resources.begin(), resources.end(), [&](const ResourceInfo& resource) {
        return std::none_of(views.begin(), views.end(),
                            [&](const ViewSettings& view) { return view.probe.resource == resource.name; });
    });
    if (views.size() < maxViews && !resources.empty())
        views.push_back({.probe = {unseen == resources.end() ? resources.back().name : unseen->name}});
}

void ViewsPanel::remove(LessonSession& session, std::size_t index) {
    std::vector<ViewSettings>& views = session.views;
    if (views.size() < 2)
        return;
    views.erase(views.begin() + static_cast<std::ptrdiff_t>(index));
    for (ViewSettings& view : views) {
        if (view.other == index)
            view.compare = ViewSettings::Compare::None;
        view.other -= view.other > index;
    }
}

void ViewsPanel::fit(LessonSession& session) {
    camera_ = {};
    if (session.comparison)
        session.comparison->camera = {};
    for (ViewSettings& view : session.views)
        view.camera = view.wireCamera = {};
}

void ViewsPanel::askForInput(Shell& shell, LessonSession& session, std::size_t index) {
    const std::string resource = session.views[index].probe.resource;
    shell.fileQuestion = {
        "Load an image or an array",
        "Load",
        "",
        false,
        isDataFile,
        [&session, resource](const std::string& file) { session.useAsInput(file, resource); }};
}

void ViewsPanel::askForRawExport(Shell& shell, LessonSession& session, std::size_t index) {
    const Probe probe = session.views[index].probe;
    const ResourceInfo* resource = session.resource(probe.resource);
    const bool pixels = resource && isUnorm(resource->shape.element.scalar);
    shell.fileQuestion = {"Export raw data (.npy .csv .bin .png .exr …)",
                          "Export",
                          probe.resource + (pixels ? ".png" : ".npy"),
                          true,
                          isDataFile,
                          [&session, probe](const std::string& file) {
                              session.worker.exportRaw({probe, file});
                          }};
}

} // namespace gpulab
