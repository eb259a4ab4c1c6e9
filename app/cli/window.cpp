#include "base/formats/data_file.h"
#include "cli/commands.h"
#include "lesson/catalog.h"
#include "ui/launch.h"

namespace gpulab {
namespace {

LaunchOptions launchOptionsOf(const Options& options) {
    LaunchOptions launch{loadRequestOf(options), options.device, options.timeout, options.time,
                         parseSize(options.window, "--window")};
    launch.graph = options.graph;
    if (!options.path.empty())
        locateLesson(options.path);
    if (options.scale > 0)
        launch.scale = options.scale;
    if (!options.theme.empty())
        launch.dark = options.theme == "dark";
    return launch;
}

} // namespace

Fault openCommand(const Options& options) {
    runWindow(launchOptionsOf(options));
    return Fault::None;
}

Fault screenshotCommand(const Options& options) {
    checkWritable(options.output);
    Shot shot{.file = options.output};
    if (options.part != "window")
        shot.part = options.part == "views" ? Shot::Part::Views : Shot::Part::OneView;
    if (shot.part == Shot::Part::OneView)
        shot.view = options.part[0] - '1';
    const ShotResult result = takeScreenshot(launchOptionsOf(options), options.frames, shot);
    printDiagnostics(result.diagnostics);
    return result.fault;
}

} // namespace gpulab
