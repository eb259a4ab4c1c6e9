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
    const std::string words = replaceAll(query, "-", " ");
    std::vector<FoundCommand> found;
    for (const Command& command : commands) {
        std::optional<FuzzyMatch> match = fuzzyMatch(words, command.text());
        std::optional<FuzzyMatch> other =
            command.alias.empty() ? std::nullopt : fuzzyMatch(words, replaceAll(command.alias, "-", " "));
        if (other && (!match || other->score > match->score)) {
            other->matched.clear();
            match = other;
        }
        if (match)
            found.push_back({&command, std::move(*match)});
    }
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
