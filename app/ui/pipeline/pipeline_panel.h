#pragma once

#include "model/lesson_editor.h"
#include "model/lesson_session.h"
#include "ui/actions.h"
#include "ui/shell.h"

namespace gpulab {

/// The lesson's passes, resources, params, views and tasks, and a form for the selected one.
class PipelinePanel {
public:
    explicit PipelinePanel(LessonSession& session) : session_(session), pipeline_(session) {}

    void draw(Shell& shell, Box box);
    /// Takes the text of a field that is still being typed in.
    void finishTyping(Shell& shell);
    Menu menu(Shell& shell);
    /// A button for each fix that the latest load offers.
    static void drawOffers(Shell& shell, LessonSession& session);

    bool shown = false; ///< In place of the lesson's text.

private:
    // pipeline_panel.cpp
    void drawEntries(Shell& shell, const Json& list, const JsonPath& path);
    void drawUses(const Theme& theme, const JsonPath& entry, const std::string& name) const;
    void drawForm(Shell& shell);

    // pipeline_actions.cpp
    std::vector<Action> addActions(Shell& shell, const std::string& table);
    std::vector<Action> entryActions(Shell& shell);
    std::vector<Action> fileActions(Shell& shell);
    void askForKey(Shell& shell, const std::string& key);
    void select(JsonPath entry);

    LessonSession& session_;
    LessonEditor pipeline_;
    JsonPath selected_;
    std::function<void()> edit_;  ///< Waits until the JSON that it changes has been drawn.
    std::function<void()> typed_; ///< Sets what a field holds.
    bool leftField_ = false;
};

} // namespace gpulab
