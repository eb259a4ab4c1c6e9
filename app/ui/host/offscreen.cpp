#include "device/gl/context.h"
#include "ui/host/canvas.h"
#include "ui/host/host.h"

namespace gpulab {

ShotResult takeScreenshot(const LaunchOptions& options, int frames, const Shot& shot) {
    const gl::Context context(gl::Context::ForInterface{}, options.device);
    Canvas canvas;
    // The user's own settings stay out, so that the picture is the same for everyone.
    App app(options, {.dark = options.dark.value_or(true)}, false);
    app.settings.recent.clear();
    const auto scale = static_cast<float>(options.scale.value_or(1));
    const ImVec2 size =
        options.window ? ImVec2((*options.window)[0], (*options.window)[1]) : ImVec2(1600, 900) * scale;
    if (shot.part != Shot::Part::Window)
        app.shell.maximised = PaneId::Views;

    LessonSession* session = app.session();
    if (session)
        session->playback.lastFrame = frames - 1;
    do {
        if (session)
            session->worker.wait(0.01);
        app.poll();
        canvas.build(app, size, scale);
    } while (app.shell.theme.glyphsPending() || !app.settled());
    canvas.capture(app, size, scale, shot);
    return session ? ShotResult{session->problems.fault(), session->diagnostics()} : ShotResult{};
}

} // namespace gpulab
