#include "model/sanitizer_run.h"

namespace gpulab {

void SanitizerRun::start() {
    dismiss();
    snapshot_.emplace(session_);
}

void SanitizerRun::cancel() {
    run_ ? run_->cancel() : dismiss();
}

void SanitizerRun::dismiss() {
    run_.reset();
    snapshot_.reset();
}

bool SanitizerRun::poll() {
    if (!snapshot_)
        return false;
    const bool news = snapshot_->update(session_);
    try {
        if (!run_ && snapshot_->ready())
            run_.emplace(snapshot_->jobFor({.firstNan = firstNan}), session_.worker.deviceName(),
                         session_.worker.hangSeconds());
        if (run_ && snapshot_->stale())
            run_->cancel();
    } catch (const Error&) {
        dismiss();
        throw;
    }
    return (run_ && run_->poll(0)) || news;
}

const SimResult& SanitizerRun::result() const {
    static const SimResult nothing;
    return run_ ? run_->simulation() : nothing;
}

Diagnostics SanitizerRun::failures() const {
    Diagnostics list =
        running() || run_->result().fault == Fault::None ? Diagnostics{} : run_->result().diagnostics;
    std::erase_if(list, [](const Diagnostic& each) { return each.severity != Severity::Error; });
    return list;
}

bool SanitizerRun::clean() const {
    const sim::SanitizerReport& report = result().report;
    return !running() && !result().cancelled && failures().empty() && !report.coverage.empty() &&
           report.clean();
}

Diagnostics SanitizerRun::marks() const {
    Diagnostics list;
    if (shown() && !snapshot_->stale())
        for (const sim::Finding& finding : result().report.findings)
            addUnique(list, sim::toDiagnostics(finding));
    return list;
}

} // namespace gpulab
