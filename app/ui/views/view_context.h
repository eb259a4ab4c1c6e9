#pragma once

#include "model/lesson_session.h"
#include "model/view_words.h"
#include "ui/shell.h"
#include "ui/views/wireframe_picture.h"

#include <span>

namespace gpulab {

struct ViewPictures {
    PatchPicture overview;
    PatchPicture detail;
    PatchPicture wipeOverview; ///< The other view's data in this view's colours.
    PatchPicture wipeDetail;
    WireframePicture wireframe;
};

/// One view, for one frame.
struct ViewContext {
    Shell& shell;
    LessonSession& session;
    std::size_t index;
    ViewSettings& settings;
    const ViewData& data;
    Camera& camera;
    ViewPictures& pictures;
    std::string readout; ///< What lies under the pointer, for the footer.
    Box picture;         ///< The part of the view that its content covers.
    bool live = true;    ///< It shows the running lesson, which may take the mouse and keys.
    Names notes;         ///< What its content leaves out, for the badges.

    const Theme& theme() const { return shell.theme; }
    const ViewSummary& summary() const { return *data.content.summary; }
    /// A click picks an element now, rather than panning or painting.
    bool picks() const { return live && (shell.picking || ImGui::GetIO().KeyShift); }
    /// For the element under the pointer, counted within the selected layer unless another is given.
    void offerPick(std::size_t element, std::optional<int> layer = std::nullopt) const;
    /// The picked element, counted within its layer, if this view shows that.
    std::optional<std::size_t> marked() const;
    /// The pictures' alone, with nothing drawn over them.
    bool bare() const { return shell.exporting && shell.exporting->part == Shot::Part::OneView; }
};

/// For a table of part of a resource, or one with rows to point out.
struct RowMarks {
    std::size_t firstIndex = 0;
    std::function<bool(std::size_t row)> isWrong;
    bool fitsBox = false;        ///< Its one column ends at the right edge, however narrow the box.
    int corners = 0;             ///< If not 0, so many rows make a primitive, and a click marks one.
    std::size_t rows = SIZE_MAX; ///< The rest hold nothing.
};

/// A buffer's elements as vertices.
struct Primitives {
    int corners = 1;
    std::size_t vertices = 0;
    std::size_t count() const { return vertices / corners; }
};
Primitives primitivesOf(const ViewContext& view);

/// Each draws into the box, and notes in the settings which excerpt it needs.
void drawImage(ViewContext& view, const Box& box);
void drawTable(const Theme& theme, ViewSettings& settings, const ViewData& data, const Box& box,
               const RowMarks& marks = {}, const ViewContext* live = nullptr);
void drawWireframe(ViewContext& view, const Box& box);
void drawPlot(ViewContext& view, const Box& box);
void drawHistogram(ViewContext& view, const Box& box);

/// A failed check's data side by side, with the way back to the live views.
void drawComparison(Shell& shell, LessonSession& session, std::span<ViewPictures> pictures, Box box);

/// Takes the bottom of the box, for the size, the statistics and, if `timed`, the time of the view's pass.
struct Footer {
    Footer(const ViewContext& view, const ResourceInfo& resource, bool timed, Box& box);
    /// After the content, which may have a readout to show instead.
    void draw(const ViewContext& view, const ResourceInfo& resource) const;

    const PassTiming* timing;
    Names lines;
    Box inside;
};
/// What is amiss with the content, on top of it.
void drawBadges(const ViewContext& view, const Box& box);

/// The menus that choose the resource and the moment.
void drawSourceMenus(ViewContext& view, float width);
/// A second row of controls, if the view has any.
bool hasToolRow(const ViewContext& view);
void drawToolRow(ViewContext& view);
void drawOptions(ViewContext& view);

} // namespace gpulab
