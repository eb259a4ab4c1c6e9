#pragma once

#include "ui/navigator.h"
#include "ui/palette/command_palette.h"
#include "ui/panels/file_browser.h"
#include "ui/program_dialogue.h"

namespace gpulab {

/// The window's modal dialogues, of which one shows at a time.
class Dialogues {
public:
    Dialogues(Shell& shell, Navigator& navigator)
        : program(shell, navigator), shell_(shell), navigator_(navigator) {}

    bool isOpen() const;
    /// `commands` gives the palette's rows.
    void draw(const std::function<std::vector<Command>()>& commands);
    /// Both ask about unsaved text first.
    void requestOpen(const std::string& path);
    void requestQuit();

    CommandPalette palette;
    FileBrowser browser;
    ProgramDialogue program;
    bool asksToForget = false;

private:
    void afterSaving(std::function<void()> next);
    void drawUnsavedQuestion();
    void drawForgetQuestion();

    Shell& shell_;
    Navigator& navigator_;
    std::function<void()> afterSaving_;
};

} // namespace gpulab
