#include "ui/panels/authoring_actions.h"

#include "lesson/catalog.h"
#include "lesson/new_lesson.h"
#include "ui/model/playground.h"
#include "ui/shell.h"

namespace gpulab {
namespace {

/// Opens the lesson once `write` has made it.
void askForFolder(Shell& shell, const std::string& suggested,
                  const std::function<void(const std::string& folder)>& write) {
    shell.fileQuestion = {"Name a new folder for the lesson",
                          "Create",
                          suggested,
                          true,
                          [](const std::string&) { return false; },
                          [&shell, write](const std::string& folder) {
                              write(folder);
                              shell.openPath = folder;
                          }};
}

void save(Playground& playground, const std::string& folder) {
    playground.catchUp();
    if (playground.stale())
        failInput({playground.request.path},
                  "mend the kernel's errors first: the lesson is made from what it declares");
    if (playground.lesson().bareJson.empty())
        failInput({playground.request.path}, "the kernel is still loading; try again in a moment");
    saveAsLesson(folder, playground.lesson().bareJson, playground.lesson().files,
                 playground.documents.overrides());
}

} // namespace

Action newLessonAction(Shell& shell) {
    Action menu{"New lesson"};
    for (const LessonTemplate& kind : lessonTemplates)
        menu.submenu.push_back(
            {kind.label, menu.submenu.empty() ? KeyEvent{Key{'N'}, true, true} : KeyEvent{}, [&shell, &kind] {
                 askForFolder(shell, "my-lesson",
                              [&kind](const std::string& folder) { newLesson(folder, kind.name); });
             }});
    return menu;
}

Action saveAsLessonAction(Shell& shell, Playground* playground) {
    const auto ask = [&shell, playground] {
        // The worker writes it while the user chooses a folder.
        playground->request.wantsJson = true;
        const std::string name = fileNameOf(playground->request.path);
        askForFolder(shell, name.substr(0, name.rfind('.')),
                     [playground](const std::string& folder) { save(*playground, folder); });
    };
    return {
        "Save as lesson…", {Key{'L'}, true, true}, ask, playground && isKernelFile(playground->request.path)};
}

} // namespace gpulab
