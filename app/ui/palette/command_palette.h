#pragma once

#include "ui/palette/commands.h"
#include "ui/shell.h"

namespace gpulab {

/// A search field over everything that the window can do.
class CommandPalette {
public:
    void open();
    bool isOpen() const { return open_; }
    /// Runs the command that the user picks.
    void draw(Shell& shell, const std::vector<Command>& commands);

private:
    void drawField(const Theme& theme);
    /// True if the selection moved.
    bool moveSelection(const KeyEvents& keys, int count);
    /// True if the selected row was clicked.
    bool drawRows(Theme& theme, const std::vector<FoundCommand>& found, bool reveal);

    bool open_ = false;
    std::string query_;
    int selected_ = 0;
    Names lately_;
};

} // namespace gpulab
