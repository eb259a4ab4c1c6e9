#include "ui/panels/authoring_actions.h"

#include "lesson/catalog.h"
#include "lesson/new_lesson.h"
#include "model/lesson_session.h"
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

void save(LessonSession& session, const std::string& folder) {
    session.catchUp();
    if (session.stale())
        failInput({session.request.path},
                  "mend the kernel's errors first: the lesson is made from what it declares");
    if (session.lesson().bareJson.empty())
        failInput({session.request.path}, "the kernel is still loading; try again in a moment");
    saveAsLesson(folder, {session.lesson().bareJson, session.lesson().files, session.documents.overrides(),
                          session.request.includeFolders});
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

Action saveAsLessonAction(Shell& shell, LessonSession* session) {
    const auto ask = [&shell, session] {
        // The worker writes it while the user chooses a folder.
        session->request.wantsJson = true;
        const std::string name = fileNameOf(session->request.path);
        askForFolder(shell, name.substr(0, name.rfind('.')),
                     [session](const std::string& folder) { save(*session, folder); });
    };
    return {"Save as lesson…", {Key{'L'}, true, true}, ask, session && isKernelFile(session->request.path)};
}

} // namespace gpulab
