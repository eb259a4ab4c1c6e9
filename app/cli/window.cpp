#include "base/files.h"
#include "cli/commands.h"
#include "formats/data_file.h"
#include "lesson/catalog.h"
#include "lesson/lesson.h"
#include "runtime/build/lesson_files.h"

namespace gpulab {
namespace {

void checkTask(const std::string& file, const std::string& id, const LoadRequest& load) {
    if (id.empty())
        return;
    Names ids;
    if (!isKernelFile(file))
        for (const TaskSpec& task :
             parseLesson(sourcesFor(file, load).read(file), file, folderOf(file)).tasks)
            ids.push_back(task.info.id);
    if (!contains(ids, id))
        failInput({file}, ids.empty() ? "--task was given, but there are no tasks"
                                      : fmt::format("there is no task '{}'{}", id, suggestion(id, ids)));
}

LaunchOptions launchOptionsOf(const Options& options) {
    LaunchOptions launch{loadRequestOf(options), options.device, options.timeout, options.time,
                         parseSize(options.window, "--window")};
    if (launch.window && std::ranges::max(*launch.window) > limits::windowSide)
        failInput({}, fmt::format("--window takes at most {} pixels a side", limits::windowSide));
    launch.graph = options.graph;
    launch.task = options.task;
    if (!options.gpu.empty())
        launch.card = sim::loadCard(options.gpu);
    if (options.present)
        launch.present = options.panes;
    if ((isCourseFolder(options.path) || extensionOf(options.path) == ".zip") && options.task.empty())
        launch.load.path = options.path;
    else if (!options.path.empty())
        checkTask(locateLesson(options.path), options.task, launch.load);
    else if (options.present || !options.task.empty())
        failInput({}, fmt::format("{} needs a lesson to open", options.present ? "--present" : "--task"));
    if (options.scale > 0)
        launch.scale = options.scale;
    if (!options.theme.empty())
        launch.dark = options.theme == "dark";
    return launch;
}

} // namespace

Fault openCommand(const Options& options, const WindowHost& host) {
    LaunchOptions launch = launchOptionsOf(options);
    launch.sanitizesEdits = launch.previews = true;
    host.runWindow(launch);
    return Fault::None;
}

Fault screenshotCommand(const Options& options, const WindowHost& host) {
    checkWritable(options.output);
    Shot shot{.file = options.output};
    if (options.part != "window")
        shot.part = options.part == "views"     ? Shot::Part::Views
                    : options.part == "timings" ? Shot::Part::Timings
                                                : Shot::Part::OneView;
    if (shot.part == Shot::Part::OneView)
        shot.view = options.part[0] - '1';
    const ShotResult result = host.takeScreenshot(launchOptionsOf(options), options.frames, shot);
    printDiagnostics(result.diagnostics);
    return result.fault;
}

} // namespace gpulab
