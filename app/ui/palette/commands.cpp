#include "ui/palette/commands.h"

#include <tuple>

namespace gpulab {
namespace {

void collect(const std::vector<Action>& actions, const std::string& group, bool enabled,
             std::vector<Command>& commands) {
    for (const Action& action : actions)
        if (action.run)
            commands.push_back({group, action.label, shortcutText(action.shortcut), action.run,
                                enabled && action.enabled, action.checked});
        else
            collect(action.submenu, action.label, enabled && action.enabled, commands);
}

} // namespace

std::vector<Command> commandsOf(const std::vector<Menu>& menus) {
    std::vector<Command> commands;
    for (const Menu& menu : menus)
        collect(menu.actions, menu.name, true, commands);
    return commands;
}

std::vector<FoundCommand> findCommands(const std::vector<Command>& commands, const std::string& query,
                                       const Names& lately) {
    // A lesson may be known by its folder's name, as prefix-sum.
    const std::string words = replaceAll(query, "-", " ");
    std::vector<FoundCommand> found;
    for (const Command& command : commands)
        if (std::optional<FuzzyMatch> match = fuzzyMatch(words, command.text()))
            found.push_back({&command, std::move(*match)});
    // Letters strewn over a long name are noise beside a real match.
    int best = 0;
    for (const FoundCommand& each : found)
        best = std::max(best, each.match.score);
    std::erase_if(found, [&](const FoundCommand& each) { return best > 0 && each.match.score < best / 2; });

    const bool searching = !trim(query).empty();
    std::ranges::stable_sort(found, {}, [&](const FoundCommand& each) {
        const Command& command = *each.command;
        return std::tuple(!command.enabled, -each.match.score,
                          std::ranges::find(lately, command.text()) - lately.begin(),
                          searching ? command.label.size() : 0);
    });
    return found;
}

} // namespace gpulab
