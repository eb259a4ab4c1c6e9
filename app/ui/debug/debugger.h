#pragma once

#include "model/background_sanitizer.h"
#include "model/sanitizer_run.h"
#include "ui/actions.h"
#include "ui/debug/access_view.h"
#include "ui/debug/thread_view.h"

namespace gpulab {

/// The sanitizer and the thread inspector of one lesson, with their menu and panes.
class Debugger {
public:
    Debugger(LessonSession& session, const LaunchOptions& options)
        : sanitizer(session), background(session, options), inspector(session), session_(session) {}

    /// True if there is something new to draw.
    bool poll(Shell& shell);
    /// Before the panes are drawn: marks the current line, and keeps the editor on it.
    void prepare(Shell& shell);
    /// After them: acts on a click in a view.
    void takePick(Shell& shell);
    Menu menu(Shell& shell);
    /// Inspects the pass's first group, and shows how that line accesses memory.
    void showAccesses(Shell& shell, const std::string& pass, const Location& line);
    void stopInspecting(Shell& shell);

    /// Whether the Problems pane has findings to show, or what a picked pixel printed.
    bool needsRoom() const { return sanitizer.shown() || (session_.pixel && !session_.printed().empty()); }
    /// The background's findings, unless a run that the user asked for is shown and up to date.
    Diagnostics unaskedFindings() const;
    /// The findings of either, for the editor.
    Diagnostics marks() const;
    /// The layout while a thread is shown.
    PaneBoxes arrange(const Theme& theme, Box box);
    void drawProblems(Shell& shell, Box box);
    void drawInspector(Shell& shell, Box box);

    SanitizerRun sanitizer;
    BackgroundSanitizer background;
    ThreadInspector inspector;
    float codeShare = 0.6F; ///< The editor's, above a list of findings.

private:
    void sanitize(Shell& shell);
    std::vector<Action> stepActions();

    // In problems_pane.cpp:
    void drawProblemsHeader(Shell& shell);
    void drawSanitizer(Shell& shell);
    void drawFinding(Shell& shell, std::size_t index);

    // In inspector_pane.cpp:
    void drawInspectorHeader(Shell& shell);
    void drawStepping(Shell& shell, const Box& box);

    LessonSession& session_;
    ThreadView threadView_;
    AccessView accessView_;
    int tab_ = 0;
    bool revealPrinted_ = false;
    float editorShare_ = 0.41F;
    float viewsShare_ = 0.29F;
    float bareCodeShare_ = 0.86F;
};

/// A thin bar with what is being done. True if the user cancels.
bool drawSimProgress(const Theme& theme, const std::string& step, double progress);

} // namespace gpulab
