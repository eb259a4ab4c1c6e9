#include "export/handout.h"

#include "base/files.h"
#include "export/handout_page.h"

namespace gpulab {
namespace {

std::vector<ExportView> viewsOf(const HandoutRequest& request, const LessonInfo& lesson) {
    std::vector<ExportView> views = request.views;
    if (views.empty())
        for (const ViewSpec& spec : lesson.views)
            views.push_back({settingsFor(spec)});
    for (ExportView& view : views)
        chooseDefaults(view, lesson);
    return views;
}

void takeViews(ExportSession& session, const FrameInput& input, const std::vector<ExportView>& views,
               HandoutResults& results) {
    // A view's size is known only from a first answer.
    std::vector<ViewRequest> wanted(views.size());
    for (std::size_t i = 0; i < views.size(); ++i)
        wanted[i] = {views[i].settings.probe, views[i].minus, views[i].settings.selection};
    session.run(input, wanted);
    for (std::size_t i = 0; i < views.size(); ++i)
        if (const std::optional<ViewSummary>& summary = session.view(i).summary)
            wanted[i] = handoutRequest(views[i], std::max(summary->width, summary->height));
    session.run(input, wanted);
    for (std::size_t i = 0; i < views.size(); ++i) {
        ExportView view = views[i];
        view.noteCapture(session.capture(view.settings.probe));
        results.views.emplace_back(view, session.view(i));
    }
}

} // namespace

Diagnostics exportHandout(const HandoutRequest& request, const ExportProgress& progress) {
    if (!isOneOf(extensionOf(request.file), {".html", ".htm"}))
        failInput({request.file}, "a handout's name must end in .html");
    if (!isFolder(folderOf(request.file)))
        failInput({request.file}, "cannot write the file: there is no folder " + folderOf(request.file));

    const ExportSource& source = request.source;
    std::string step = "running the lesson";
    double done = 0;
    ExportSession session(source, [&] { progress(step, done); });
    HandoutResults results;
    try {
        FrameInput input;
        for (int frame = 0; frame < request.frames; ++frame) {
            done = 0.5 * frame / request.frames;
            input = {.frame = frame, .time = source.time + frame / framesPerSecond, .graph = source.graph};
            session.run(input);
        }
        takeViews(session, input, viewsOf(request, *session.lesson()), results);

        step = "timing the passes";
        done = 0.5;
        Job job{Job::Kind::Bench, source.load, request.frames, source.time};
        job.load.guard = false; // These very frames have just ended with it.
        job.repeatSeconds = 0.5;
        job.graph = source.graph;
        JobResult timed = session.run(job);
        if (timed.fault != Fault::None)
            throw Error(timed.fault, timed.diagnostics);
        results.benchmark = std::move(timed.benchmark);

        step = "predicting the passes' times";
        job.kind = Job::Kind::Profile;
        job.card = results.card = sim::loadCard(sim::defaultCardName);
        job.load.strict = false;
        job.load.fullSize = job.impatient = true;
        if (std::ranges::any_of(session.lesson()->passes, &PassInfo::isPredictable))
            if (JobResult predicted = session.run(job); predicted.fault == Fault::None)
                results.prediction = std::move(predicted.benchmark);
    } catch (const Error& error) {
        if (error.fault() != Fault::Kernel || !session.lesson())
            throw;
        results.errors = error.diagnostics();
    }

    Diagnostics notes = results.errors;
    addUnique(notes, session.warnings());
    const std::string page = handoutPage(*session.lesson(), source.load, results, notes);
    progress("finishing", 1);
    writeFile(request.file, page);
    notes.push_back({Severity::Note,
                     {},
                     fmt::format("Saved {}{}", request.file,
                                 results.errors.empty() ? "" : ", with the errors in place of results")});
    return notes;
}

} // namespace gpulab
