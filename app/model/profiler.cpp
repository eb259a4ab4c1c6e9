#include "model/profiler.h"

#include "base/files.h"

#include <algorithm>

namespace gpulab {

Profiler::Question Profiler::wanted() const {
    // The first picture needs the cores.
    const bool waits = asked_.loads == 0 && session_.worker.waiting() && session_.playback.input().frame == 0;
    const bool runs =
        !waits && session_.device() && !session_.problems.loadFailed() && !session_.playback.held();
    return {runs ? session_.loads() : 0, card, usesFullSize(),
            session_.device() && !session_.device()->software, session_.playback.input().graph};
}

bool Profiler::canPredict() const {
    return std::ranges::any_of(session_.lesson().passes,
                               [](const PassInfo& pass) { return pass.isPredictable; });
}

Job Profiler::jobOf(Job::Kind kind) const {
    const FrameInput& input = session_.playback.input();
    // Asking for the current state would hold up the picture, so a lesson that keeps state starts afresh.
    Job job{.kind = kind,
            .load = session_.request,
            .time = session_.lesson().persists ? 0 : input.time,
            .graph = input.graph,
            .impatient = true};
    job.load.strict = false;
    job.load.fullSize = asked_.fullSize;
    if (kind == Job::Kind::Profile)
        job.card = card;
    return job;
}

void Profiler::ask(const Question& question) {
    if (question.card != asked_.card || question.fullSize != asked_.fullSize ||
        question.onGpu != asked_.onGpu)
        predicted_ = measured_ = {};
    asked_ = question;
    predicting_.cancel();
    measuring_.cancel();
    isMeasurementDue_ = question.loads > 0 && question.fullSize && question.onGpu;
    failure_.clear();
    changes_.clear();
    if (question.loads > 0 && canPredict())
        predicting_.start(jobOf(Job::Kind::Profile), session_.worker.deviceName());
    for (const auto& document : session_.documents.all())
        changes_[document->path()] = document->changes();
}

bool Profiler::take(BackgroundJob& job, TimingHistory& history) {
    const std::optional<JobResult> result = job.poll();
    if (result && result->fault == Fault::None) {
        history.add(result->benchmark.timings, true);
    } else if (result) {
        history = {};
        const auto error = std::ranges::find(result->diagnostics, Severity::Error, &Diagnostic::severity);
        failure_ = error != result->diagnostics.end() ? error->message : "the lesson did not run";
    }
    return result.has_value();
}

bool Profiler::poll() {
    const Question question = wanted();
    bool news = question != asked_;
    if (news)
        ask(question);
    // Two measurements at once would slow each other. A kernel that has failed is not given more to do.
    if (isMeasurementDue_ && (session_.settled() || session_.playback.playing())) {
        isMeasurementDue_ = false;
        if (!session_.stale())
            measuring_.start(jobOf(Job::Kind::TimedRun), session_.worker.deviceName());
    }
    news |= take(predicting_, predicted_);
    news |= take(measuring_, measured_);
    return news;
}

bool Profiler::isCurrent(const Document& document) const {
    const auto then = changes_.find(document.path());
    return asked_.loads > 0 && !predicting_.running() &&
           (then == changes_.end() ? !document.dirty() : then->second == document.changes());
}

Profiler::Lead Profiler::lead() const {
    if (asked_.onGpu)
        return asked_.fullSize && (measured_.shown() || isMeasurementDue_ || measuring_.running())
                   ? Lead::FullSize
                   : Lead::Live;
    const bool judges = prediction() && std::ranges::any_of(prediction()->passes, [](const PassTiming& pass) {
                            return pass.hasTime() && pass.profile->counts[sim::Count::Groups] > 0;
                        });
    return judges || predicting_.running() ? Lead::Prediction : Lead::Live;
}

const TimingHistory& Profiler::history() const {
    return lead() == Lead::Prediction ? predicted_
           : lead() == Lead::FullSize ? measured_
                                      : session_.timings();
}

std::optional<Benchmark> Profiler::benchmark() const {
    if (!history().shown() || !session_.device())
        return std::nullopt;
    const std::string size = lead() != Lead::Live && asked_.fullSize ? session_.lesson().fullSize : "";
    if (lead() == Lead::Prediction)
        return Benchmark{.device = card.device,
                         .settings = size,
                         .peaks = {card.peakBytes(), card.peakOperations()},
                         .timings = *prediction()};
    Benchmark measured{.device = session_.device()->name,
                       .software = session_.device()->software,
                       .settings = size,
                       .peaks = session_.peaks(),
                       .timings = *history().shown(),
                       .openClDevice = session_.lesson().openClDevice};
    if (prediction() && asked_.fullSize == !size.empty())
        takeOperations(measured.timings, *prediction());
    return measured;
}

} // namespace gpulab
