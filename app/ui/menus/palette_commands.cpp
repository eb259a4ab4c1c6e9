#include "ui/course/lesson_card.h"
#include "ui/menus/menus.h"

namespace gpulab {

std::vector<Command> paletteCommands(Shell& shell, Navigator& navigator, const std::vector<Menu>& menus) {
    std::vector<Command> commands;
    if (navigator.lesson) {
        Tutor& tutor = navigator.lesson->tutor;
        for (std::size_t task = 0; task < tutor.tasks().size(); ++task) {
            const auto select = [&, task] {
                tutor.select(task);
                navigator.showsGallery = false;
            };
            commands.push_back({fmt::format("Task {}", task + 1), tutor.tasks()[task].title,
                                tutor.state(task) == TaskState::Passed ? "passed" : "", select});
        }
        for (const std::string& file : navigator.session()->lesson().files) {
            const std::string name = relativePath(file, folderOf(navigator.session()->request.path));
            commands.push_back({"Open file", name.starts_with("..") ? fileNameOf(file) : name, "",
                                [&, file] { shell.jumpTo = {file}; }});
        }
    }
    for (Command& command : commandsOf(menus))
        if (command.group != "Open recent" || !navigator.course.indexOf(command.label))
            commands.push_back(std::move(command));
    for (std::size_t lesson = 0; lesson < navigator.course.lessons().size(); ++lesson) {
        const CatalogEntry& entry = navigator.course.lessons()[lesson];
        commands.push_back({fmt::format("Lesson {}", lesson + 1), entry.title,
                            describe(navigator.course.status(lesson)), [&] { shell.openPath = entry.name; },
                            true, false, entry.folderName});
    }
    return commands;
}

} // namespace gpulab
