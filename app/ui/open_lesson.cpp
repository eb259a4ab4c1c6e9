#include "ui/open_lesson.h"

namespace gpulab {

bool OpenLesson::poll(Shell& shell) {
    bool news = session.poll();
    // The verdict comes in the pane whose room the inspector takes.
    if (tutor.aboutToCheck() && debugger.inspector.shown())
        debugger.stopInspecting(shell);
    pipeline.shown &= !tutor.aboutToCheck();
    news |= tutor.poll();
    news |= debugger.poll(shell);
    news |= profiler.poll();
    news |= sweep.poll();
    news |= exports.poll();
    if (bool packed = false; edition && (!shell.attempt([&] { packed = edition->poll(0); }) || packed)) {
        edition.reset();
        if (packed)
            shell.notify("The students' edition is written");
    }
    if (session.loads() > 0 && !resumeAt.file.empty())
        if (const Location where = std::exchange(resumeAt, {}); contains(session.lesson().files, where.file))
            shell.attempt(
                [&] { session.documents.open(where.file).editor().goTo(where.line, where.column); });
    addUnique(shell.notices, session.takeNotices());
    addUnique(shell.notices, tutor.takeNotices());
    return news;
}

void OpenLesson::switchDevice(Shell& shell, const std::string& name) {
    session.switchDevice(name);
    tutor.restart();
    debugger.inspector.cancel();
    if (debugger.sanitizer.running())
        shell.attempt([&] { debugger.sanitizer.start(); });
}

} // namespace gpulab
