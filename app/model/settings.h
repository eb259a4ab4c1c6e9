#pragma once

#include "base/text.h"
#include "sim/cost/card.h"

#include <array>

namespace gpulab {

/// What the window remembers between runs.
struct Settings {
    bool dark = true;
    double zoom = 1;
    std::array<int, 2> window{1440, 860};
    // Shares of the space that the splitters divide.
    float lessonShare = 0.215F;
    float editorShare = 0.477F;
    float textShare = 0.7F;
    float codeShare = 0.83F;
    float viewsShare = 0.72F;
    float glslShare = 0.5F;
    // A work graph has layouts of its own. These make the picture 640 wide in the default window.
    float graphLeftShare = 0.552F;
    float graphLessonShare = 0.33F;
    float graphCodeShare = 0.7F;
    float graphViewsShare = 0.565F;
    // With no lesson text beside it, the picture gets 640x360 even at 1280x720.
    float bareGraphLeftShare = 0.496F;
    float bareGraphViewsShare = 0.621F;
    float recordsShare = 0.66F;
    // The presenter's layout.
    float presenterLessonShare = 0.3F;
    float presenterEditorShare = 0.5F;
    float presenterViewsShare = 0.58F;
    double presenterZoom = 1.5;
    Names presenterPanes{"lesson", "editor", "views"};
    std::string card = sim::defaultCardName; ///< To predict for: a shipped one's name, or a path.
    std::string course; ///< The folder of lessons that the gallery shows; empty for gpulab's own.
    Names recent;
    std::string asLoaded; ///< JSON, by which saving tells what this run changed.

    void addRecent(std::string path);
};

/// A damaged file is set aside, and one of a newer format is left alone; `notice` says so.
Settings loadSettings(const std::string& file, std::string& notice);
/// Stores what changed since loading, and keeps what other running copies stored meanwhile.
void saveSettings(const Settings& settings, const std::string& file);

} // namespace gpulab
