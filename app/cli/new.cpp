#include "cli/new.h"

#include "base/files.h"
#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/new_lesson.h"
#include "runtime/shadertoy/toy.h"

namespace gpulab {
namespace {

/// Compiles the kernel, which tells what it needs, but does not run it.
LoadReport load(const Options& options) {
    Worker worker(options.device, options.timeout);
    SessionState state{.load = loadRequestOf(options), .held = true};
    state.load.wantsJson = true;
    worker.send(state);
    while (true)
        if (const std::optional<Reply> reply = worker.receive(1)) {
            if (const auto* snapshot = std::get_if<Snapshot>(&*reply); snapshot && snapshot->load)
                return *snapshot->load;
            if (const auto* result = std::get_if<JobResult>(&*reply))
                throw Error(result->fault, result->diagnostics);
        }
}

Names fromBareFile(const std::string& folder, const Options& options) {
    const std::string file = locateLesson(options.path);
    Diagnostics notes;
    if (const std::optional<LessonDraft> draft = draftOfToyExport(file, notes)) {
        printDiagnostics(notes);
        return saveAsLesson(folder, *draft);
    }
    if (!isKernelFile(file))
        failInput(
            {options.path},
            "--from takes a kernel file or a Shadertoy export; to start from a lesson, copy its folder");
    const LoadReport report = load(options);
    if (report.fault != Fault::None)
        throw Error(report.fault, report.diagnostics);
    printDiagnostics(report.diagnostics);
    return saveAsLesson(folder, {.json = report.lesson->bareJson,
                                 .files = report.lesson->files,
                                 .includeFolders = loadRequestOf(options).includeFolders});
}

} // namespace

Fault newCommand(const NewOptions& options, const Options& from) {
    const Names files = from.path.empty() ? newLesson(options.folder, options.templateName)
                                          : fromBareFile(options.folder, from);
    for (const std::string& file : files)
        fmt::print("{}\n", joinPath(options.folder, file));
    fmt::print(stderr, "Open the lesson with: gpulab {}\nThe guide: {}\n",
               contains(options.folder, ' ') ? "'" + options.folder + "'" : options.folder,
               shippedPath("docs/writing-lessons.md"));
    return Fault::None;
}

} // namespace gpulab
