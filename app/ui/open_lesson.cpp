#include "ui/open_lesson.h"

namespace gpulab {

bool OpenLesson::poll(Shell& shell) {
    bool news = session.poll();
    // The verdict comes in the pane whose room the inspector takes.
    if (tutor.aboutToCheck() && debugger.inspector.shown())
        debugger.stopInspecting(shell);
    news |= tutor.poll();
    news |= debugger.poll(shell);
    news |= profiler.poll();
    news |= sweep.poll();
    news |= exports.poll();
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
