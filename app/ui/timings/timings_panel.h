#pragma once

#include "ui/debug/debugger.h"
#include "ui/timings/timings_table.h"

namespace gpulab {

/// The passes' times as a table or a roofline, and what limits the chosen one.
class TimingsPanel {
public:
    void draw(Shell& shell, const LessonSession& session, Profiler& profiler, Debugger& debugger, Box box);
    /// Puts each line's share of the cost into the editors' gutters.
    void markLines(const LessonSession& session, const Profiler& profiler) const;
    Box drawnBox() const { return drawn_; }

private:
    void drawHeader(Shell& shell, const LessonSession& session, Profiler& profiler, bool showsBoth);
    /// The row that the user chose, or else one whose kernel is in the editor, or else the longest.
    const PassTiming* chosenRow(const TimingsReport& report) const;

    TimingsTable table_;
    int tab_ = 0;
    std::string chosen_;
    std::string chosenIn_; ///< The file that the editor had then, or that the click opened.
    Box drawn_;
};

/// The leading times, as `profile --json` or `bench --json` prints them.
void askForTimingsExport(Shell& shell, const Profiler& profiler);

} // namespace gpulab
