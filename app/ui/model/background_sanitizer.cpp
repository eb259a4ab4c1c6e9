#include "ui/model/background_sanitizer.h"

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
    for (const ResourceInfo& resource : playground_.lesson().resources)
        bytes += resource.shape.bytes();
    const bool ranOrCrashed = !playground_.stale() || playground_.symptom() == Symptom::BadAccess;
    return !playground_.loadFailed() && ranOrCrashed && bytes <= mostResourceBytes;
}

void BackgroundSanitizer::start() {
    // Asking for the state on show would hold up the picture, so a lesson that keeps state starts afresh.
    const FrameInput input = playground_.lesson().persists ? FrameInput{} : playground_.input();
    const SimRequest request{
        .input = input, .endsAtBadAccess = true, .impatient = true, .mostThreads = threadsPerDispatch};
    startedAt_ = now();
    try {
        run_.emplace(Job{.load = playground_.request, .simulation = request, .background = true}, device_,
                     budgetSeconds);
    } catch (const Error&) {
        return; // Nobody asked, so nobody is owed an excuse.
    }
}

bool BackgroundSanitizer::poll() {
    if (const std::uint64_t loads = enabled ? playground_.loads() : 0;
        std::exchange(loads_, loads) != loads) {
        run_.reset();
        dueAt_ = enabled ? std::optional(now() + settlingSeconds) : std::nullopt;
        return !std::exchange(findings_, {}).empty();
    }
    // The picture and its timings come first.
    if (dueAt_ && now() >= *dueAt_ && !playground_.held() &&
        (playground_.settled() || playground_.playing())) {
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
