#include "model/preview.h"
#include "base/files.h"

namespace gpulab {

std::optional<Snapshot> Preview::poll(const LiveWorker& worker, const std::vector<ViewRequest>& views) try {
    constexpr double patienceSeconds = 0.15;
    // Without a card, CUDA is on the virtual GPU already, and would be compiled twice.
    if (const std::optional<Activity> step = over_ ? std::nullopt : worker.slowActivity();
        step && extensionOf(step->where.file) == ".cu")
        end();
    if (over_ || !worker.late(patienceSeconds))
        return std::nullopt;
    if (!own_) {
        own_.emplace(virtualDeviceName, worker.hangSeconds()).send(sent_ = *worker.sent());
    } else if (answered_ && views != sent_.views) {
        sent_.views = views;
        own_->send(sent_);
        answered_ = false;
    }
    while (std::optional<Reply> reply = own_->receive(0)) {
        auto* snapshot = std::get_if<Snapshot>(&*reply);
        if (snapshot && !snapshot->answer) {
            load_ = std::move(snapshot->load);
            continue;
        }
        if (!snapshot || !snapshot->frameErrors.value_or(Diagnostics{}).empty() ||
            (load_ && !snapshot->frameErrors)) {
            end();
            return std::nullopt;
        }
        answered_ = true;
        snapshot->load = std::exchange(load_, std::nullopt);
        return std::move(*snapshot);
    }
    return std::nullopt;
} catch (const Error&) {
    end(); // The lesson's own worker tells what is wrong.
    return std::nullopt;
}

void Preview::end() {
    over_ = true;
    own_.reset();
}

} // namespace gpulab
