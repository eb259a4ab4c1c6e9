#pragma once

#include "ui/views/view_context.h"

namespace gpulab {

/// One to four views side by side.
class ViewsPanel {
public:
    void draw(Shell& shell, LessonSession& session, Box box);

    /// The view that the user last pressed, which the menus act on.
    std::size_t current(const LessonSession& session) const;
    /// Of the view that the latest frame showed there, or "".
    std::string resourceAt(const LessonSession& session, ImVec2 point) const;
    /// Where a shot's subject was last drawn.
    Box boxOf(const Shot& shot) const;

    static void add(LessonSession& session);
    static void remove(LessonSession& session, std::size_t index);
    static void askForInput(Shell& shell, LessonSession& session, std::size_t index);
    static void askForRawExport(Shell& shell, LessonSession& session, std::size_t index);
    void fit(LessonSession& session);

    bool linked = true;
    bool timed = true; ///< Each footer has the time of the pass that made the view.

private:
    void drawView(ViewContext& view, Box box);
    void drawHeader(ViewContext& view, const Box& box);

    Camera camera_;
    std::array<ViewPictures, maxViews> pictures_;
    std::vector<Box> boxes_;
    std::array<Box, maxViews> pictureBoxes_;
    Box whole_;
    int drawnIn_ = -1; ///< ImGui's frame. Views come and go while the pane is hidden, too.
    std::size_t current_ = 0;
    std::optional<std::size_t> closing_;
};

} // namespace gpulab
