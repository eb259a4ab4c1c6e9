#include "model/background_sanitizer.h"

#include "base/clock.h"

namespace gpulab {
namespace {

/// Long enough for typing or a slider to go on.
constexpr double settlingSeconds = 0.4;
constexpr double budgetSeconds = 5;
constexpr std::uint64_t threadsPerDispatch = 1 << 14;
/// Its worker holds the resources a second time.
constexpr std::size_t mostResourceBytes = std::size_t{256} << 20;

} // namespace

bool BackgroundSanitizer::isWorthRunning() const {
    std::size_t bytes = 0;
    for (const ResourceInfo& resource : session_.lesson().resources)
        bytes += resource.shape.bytes();
    const bool ranOrCrashed = !session_.stale() || session_.problems.symptom() == Symptom::BadAccess;
    return !session_.problems.loadFailed() && ranOrCrashed && bytes <= mostResourceBytes;
}

void BackgroundSanitizer::start() {
    // Asking for the current state would hold up the picture, so a lesson that keeps state starts afresh.
    const FrameInput input = session_.lesson().persists ? FrameInput{} : session_.playback.input();
    const SimRequest request{
        .input = input, .endsAtBadAccess = true, .impatient = true, .mostThreads = threadsPerDispatch};
    startedAt_ = now();
    try {
        run_.emplace(Job{.load = session_.request, .simulation = request, .background = true},
                     session_.worker.deviceName(), budgetSeconds);
    } catch (const Error&) {
        return; // Nobody asked, so nobody is owed an excuse.
    }
}

bool BackgroundSanitizer::poll() {
    if (const std::uint64_t loads = enabled ? session_.loads() : 0; std::exchange(loads_, loads) != loads) {
        run_.reset();
        dueAt_ = enabled ? std::optional(now() + settlingSeconds) : std::nullopt;
        return !std::exchange(findings_, {}).empty();
    }
    // The picture and its timings come first.
    if (dueAt_ && now() >= *dueAt_ && !session_.playback.held() &&
        (session_.settled() || session_.playback.playing())) {
        dueAt_.reset();
        if (isWorthRunning())
            start();
    }
    if (!run_)
        return false;
    if (now() - startedAt_ > budgetSeconds)
        run_->cancel();
    if (!run_->poll(0))
        return false;
    const Diagnostics found = sim::toDiagnostics(sim::SanitizerReport{run_->simulation().report.findings});
    if (!run_->running())
        run_.reset();
    return std::exchange(findings_, found) != found;
}

} // namespace gpulab
