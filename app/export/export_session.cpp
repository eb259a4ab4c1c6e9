#include "export/export_session.h"

namespace gpulab {

ExportSession::ExportSession(const ExportSource& source, std::function<void()> whileWaiting)
    : worker_(source.device, source.hangSeconds),
      whileWaiting_(std::move(whileWaiting)), state_{.load = source.load} {}

Reply ExportSession::receive() {
    for (;;) {
        whileWaiting_();
        if (std::optional<Reply> reply = worker_.receive(0.05))
            return std::move(*reply);
    }
}

Snapshot ExportSession::receiveSnapshot() {
    Reply reply = receive();
    if (const auto* failure = std::get_if<JobResult>(&reply))
        throw Error(failure->fault, failure->diagnostics);
    Snapshot snapshot = std::get<Snapshot>(std::move(reply));
    if (snapshot.load)
        report_ = std::move(*snapshot.load);
    if (report_.fault != Fault::None)
        throw Error(report_.fault, report_.diagnostics);
    if (snapshot.frameErrors && !snapshot.frameErrors->empty())
        throw Error(Fault::Kernel, *snapshot.frameErrors);
    if (snapshot.timings)
        timings_ = std::move(snapshot.timings);
    if (snapshot.graphs)
        graphs_ = std::move(*snapshot.graphs);
    if (snapshot.captures)
        captures_ = std::move(*snapshot.captures);
    return snapshot;
}

void ExportSession::run(const FrameInput& input, const std::vector<ViewRequest>& views) {
    state_.input = input;
    state_.views = views;
    worker_.send(state_);
    Snapshot snapshot;
    while (!snapshot.answer)
        snapshot = receiveSnapshot();
    // The worker sends only what has changed, so this list follows its list, even one that it chose itself.
    views_.resize(snapshot.views.size());
    for (std::size_t i = 0; i < views_.size(); ++i)
        views_[i].apply(i < views.size() ? views[i] : ViewRequest{}, std::move(snapshot.views[i]), false);
}

const Timings& ExportSession::timings() {
    while (!timings_)
        receiveSnapshot();
    return *timings_;
}

JobResult ExportSession::run(const Job& job) {
    worker_.send(job);
    for (;;)
        if (Reply reply = receive(); std::holds_alternative<JobResult>(reply))
            return std::get<JobResult>(std::move(reply));
}

} // namespace gpulab
