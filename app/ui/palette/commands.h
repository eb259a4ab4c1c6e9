#pragma once

#include "ui/actions.h"
#include "ui/palette/fuzzy.h"

namespace gpulab {

/// A row of the command palette.
struct Command {
    std::string group; ///< Its menu, or the kind of thing that it opens.
    std::string label;
    std::string note; ///< At the right: its key, or its progress.
    std::function<void()> run;
    bool enabled = true;
    bool checked = false;
    std::string alias; ///< Another name that finds it, as a lesson's folder.

    /// What a query is matched against.
    std::string text() const { return label + "  " + group; }
};

/// Every entry of the menus and their submenus.
std::vector<Command> commandsOf(const std::vector<Menu>& menus);

struct FoundCommand {
    const Command* command;
    FuzzyMatch match;
};
/// The best first, and those that cannot run now last. `lately` holds the `text` of commands, newest first:
/// they lead an empty query's list, and win ties.
std::vector<FoundCommand> findCommands(const std::vector<Command>& commands, const std::string& query,
                                       const Names& lately);

} // namespace gpulab
