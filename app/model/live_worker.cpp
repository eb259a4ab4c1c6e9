#include "model/live_worker.h"

#include "base/clock.h"

#include <thread>
#include <utility>

namespace gpulab {
namespace {

/// An edit does not wait for one step of the old text for longer than this.
constexpr double patienceSeconds = 3;

bool sameWork(const SessionState& a, const SessionState& b) {
    return a.load == b.load && a.revision == b.revision && a.resets == b.resets;
}

} // namespace

bool LiveWorker::send(SessionState wanted) {
    const bool newWork = !sent_ || !sameWork(wanted, *sent_);
    if (const auto slow = newWork ? slowActivity() : std::nullopt;
        slow && now() - slow->since > patienceSeconds)
        dismiss();
    if (awaiting_ || (halted_ ? !newWork : worker_ && sent_ == wanted))
        return false;
    sent_ = std::move(wanted);
    if (!worker_)
        worker_.emplace(deviceName_, hangSeconds_);
    restarted_ &= !newWork;
    worker_->send(*sent_);
    awaiting_ = true;
    halted_ = false;
    sentAt_ = now();
    return true;
}

std::optional<Reply> LiveWorker::receive() {
    std::optional<Reply> reply = worker_ ? worker_->receive(0) : std::nullopt;
    if (reply && std::holds_alternative<Snapshot>(*reply))
        awaiting_ &= !std::get<Snapshot>(*reply).answer;
    else if (reply)
        take(std::get<JobResult>(*reply));
    return reply;
}

void LiveWorker::take(const JobResult& result) {
    if (!askedStarts_.empty() && result.fault != Fault::Device && (result.start || exporting_.empty())) {
        askedStarts_.front()->state = result.start;
        askedStarts_.front()->pending = false;
        askedStarts_.erase(askedStarts_.begin());
        return;
    }
    if (exporting_.empty() || result.fault == Fault::Device)
        throw Error(result.fault, result.diagnostics);
    notices_.push_back(result.diagnostics.empty()
                           ? Diagnostic{Severity::Note, {}, "Saved " + exporting_.front()}
                           : result.diagnostics[0]);
    exporting_.erase(exporting_.begin());
}

void LiveWorker::wait(double seconds) {
    if (worker_)
        worker_->wait(seconds);
    else
        std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void LiveWorker::dismiss() {
    worker_.reset();
    awaiting_ = false;
    for (const auto& start : std::exchange(askedStarts_, {}))
        start->pending = false;
    for (const std::string& file : std::exchange(exporting_, {}))
        notices_.push_back({Severity::Error, {file}, "it was not saved, because the worker stopped"});
}

void LiveWorker::fail(bool retry) {
    dismiss();
    halted_ = !retry || std::exchange(restarted_, true);
}

void LiveWorker::switchTo(std::string deviceName) {
    dismiss();
    deviceName_ = std::move(deviceName);
    sent_.reset();
}

void LiveWorker::askStart(const std::shared_ptr<FrameStart>& start) {
    if (!worker_)
        return;
    worker_->send(AskStart{});
    start->pending = true;
    askedStarts_.push_back(start);
}

void LiveWorker::exportRaw(const Output& output) {
    if (!worker_)
        failInput({}, "there is nothing to export until the lesson runs again");
    worker_->send(Export{output});
    exporting_.push_back(output.file);
}

bool LiveWorker::late(double seconds) const {
    return awaiting_ && now() - sentAt_ > seconds;
}

std::optional<Activity> LiveWorker::slowActivity() const {
    if (!late())
        return std::nullopt;
    Activity activity = worker_->activity();
    return activity.what.empty() ? std::nullopt : std::optional(activity);
}

} // namespace gpulab
