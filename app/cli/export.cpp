#include "cli/export.h"

#include "base/clock.h"
#include "base/platform/platform.h"
#include "export/animation.h"
#include "export/handout.h"

#include <cmath>

namespace gpulab {
namespace {

/// Prints the progress, and lets Ctrl+C tidy up before it ends the program.
Fault runExport(const std::function<Diagnostics(const ExportProgress&)>& work) {
    platform::catchEndingSignals();
    std::string printed;
    double printedAt = 0;
    try {
        Diagnostics notes = work([&](const std::string& step, double done) {
            if (platform::caughtSignal() != 0)
                throw Cancelled{};
            if (step == printed || (now() - printedAt < 0.5 && done > 0 && done < 1))
                return;
            fmt::print(stderr, "[{:3.0f}%] {}\n", 100 * done, step);
            printed = step;
            printedAt = now();
        });
        const std::string saved = notes.back().message;
        notes.pop_back();
        printDiagnostics(notes);
        fmt::print(stderr, "{}\n", saved);
        return hasErrors(notes) ? Fault::Kernel : Fault::None;
    } catch (...) {
        // Ctrl+C ends the worker too, which then looks like a crash.
        if (platform::caughtSignal() != 0) {
            fmt::print(stderr, "Cancelled; nothing was written.\n");
            platform::endBySignal(platform::caughtSignal());
        }
        throw;
    }
}

ExportSource sourceOf(const Options& options) {
    return {loadRequestOf(options), options.device, options.timeout, options.time, options.graph};
}

/// A resource looks as it does in the lesson's view of it, if there is one.
ViewSpec viewNamed(const std::string& name, const LessonInfo& lesson) {
    if (const std::optional<double> number = parseNumber(name.empty() ? "1" : name)) {
        if (!fits(Scalar::I32, *number) || *number < 1 || *number > static_cast<double>(lesson.views.size()))
            failInput({}, fmt::format("--view takes a resource's name, or a number from 1 to {}, not '{}'",
                                      lesson.views.size(), name));
        return lesson.views[static_cast<std::size_t>(*number) - 1];
    }
    const Probe probe = parseProbe(name);
    if (!probe.after.empty() && !findNamed(lesson.passes, probe.after))
        failInput({}, fmt::format("the lesson has no pass '{}'{}", probe.after,
                                  suggestion(probe.after, namesOf(lesson.passes))));
    auto view = std::ranges::find(lesson.views, probe, &ViewSpec::probe);
    if (view == lesson.views.end())
        view = std::ranges::find(lesson.views, probe.resource,
                                 [](const ViewSpec& each) { return each.probe.resource; });
    ViewSpec spec = view == lesson.views.end() ? ViewSpec{} : *view;
    spec.probe = probe;
    return spec;
}

void setColours(ViewSpec& spec, const AnimateOptions& animate) {
    if (!animate.map.empty()) {
        const auto map = std::ranges::find(colourMapNames, animate.map);
        if (map == colourMapNames.end())
            failInput({}, fmt::format("there is no colour map '{}'{}", animate.map,
                                      suggestion(animate.map, colourMapNames)));
        spec.colourMap = static_cast<int>(map - colourMapNames.begin());
        spec.mode = ViewMode::Image;
    }
    if (animate.range.empty())
        return;
    spec.mode = ViewMode::Image;
    spec.autoRange = animate.range == "auto";
    const Names ends = split(animate.range, ',');
    const std::optional<double> low = parseNumber(ends.front());
    const std::optional<double> high = parseNumber(ends.back());
    if (ends.size() == 2 && low && high && *low != *high && std::isfinite(*high - *low))
        spec.range = {*low, *high};
    else if (!spec.autoRange)
        failInput({}, fmt::format("--range takes LOW,HIGH or auto, not '{}'", animate.range));
}

} // namespace

Fault animateCommand(const Options& options, const AnimateOptions& animate) {
    const auto chooseView = [&](const LessonInfo& lesson) {
        ViewSpec spec = viewNamed(animate.view, lesson);
        setColours(spec, animate);
        ExportView view{settingsFor(spec)};
        chooseDefaults(view, lesson);
        if (!animate.map.empty())
            view.settings.display.map = static_cast<ColourMap>(spec.colourMap);
        return view;
    };
    const Motion::Kind kind = animate.overLevels          ? Motion::Kind::Levels
                              : !animate.overPass.empty() ? Motion::Kind::Pass
                                                          : Motion::Kind::Time;
    const AnimationRequest request{sourceOf(options), options.output, chooseView,   {kind, animate.overPass},
                                   animate.frames,    animate.rate,   animate.scale};
    return runExport([&](const ExportProgress& progress) { return exportAnimation(request, progress); });
}

Fault handoutCommand(const Options& options) {
    const HandoutRequest request{sourceOf(options), options.output, options.frames};
    return runExport([&](const ExportProgress& progress) { return exportHandout(request, progress); });
}

} // namespace gpulab
