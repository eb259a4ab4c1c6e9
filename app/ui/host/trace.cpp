#include "ui/host/trace.h"

#include "base/clock.h"
#include "device/gl/debug.h"

namespace gpulab {
namespace {

const std::string& traceMode() {
    static const std::string mode = platform::environment("GPULAB_TRACE");
    return mode;
}

} // namespace

void tracePresented(const App& app) {
    if (traceMode().empty())
        return;
    const LessonSession* open = app.session();
    const Timings* timings = open && open->timings().shown() ? &*open->timings().shown() : nullptr;
    const ViewData* first = open ? &open->viewData(0) : nullptr;
    const std::uint64_t picture =
        first ? first->overviewVersion + (first->content.rows || first->content.plot) : 0;
    fmt::print(stderr, "presented {:.6f} picture {} shown_ms {}\n", now(), picture,
               timings ? timings->total.ms : 0);
}

void traceTurn(const App& app, const InputQueue& input, double polledAt) {
    constexpr double leastGapSeconds = 0.01;
    static double tracedAt = 0;
    if (input.busy() || polledAt - tracedAt < leastGapSeconds)
        return;
    tracedAt = polledAt;
    gl::reportObjects();
    if (traceMode() != "input")
        return;
    const LessonSession* open = app.session();
    const char* state = !open                      ? "empty"
                        : open->playback.playing() ? "playing"
                        : open->worker.waiting()   ? "waiting"
                        : open->stale()            ? "stale"
                        : open->settled()          ? "settled"
                                                   : "measuring";
    fmt::print(stderr, "handled {:.6f} events {} loads {} state {} lesson {}\n", polledAt, input.received(),
               open ? open->loads() : 0, state, open ? open->request.path : "");
}

} // namespace gpulab
