#include "ui/model/sanitizing.h"

namespace gpulab {

Sanitizing::Sanitizing(Playground& playground, const LaunchOptions& options)
    : playground_(playground), device_(options.device), hangSeconds_(options.hangSeconds) {}

void Sanitizing::start() {
    dismiss();
    basis_.emplace(playground_);
}

void Sanitizing::cancel() {
    run_ ? run_->cancel() : dismiss();
}

void Sanitizing::dismiss() {
    run_.reset();
    basis_.reset();
}

bool Sanitizing::poll() {
    if (!basis_)
        return false;
    const bool news = basis_->update(playground_);
    try {
        if (!run_ && basis_->ready())
            run_.emplace(basis_->jobFor({.firstNan = firstNan}), device_, hangSeconds_);
        if (run_ && basis_->stale())
            run_->cancel();
    } catch (const Error&) {
        dismiss();
        throw;
    }
    return (run_ && run_->poll(0)) || news;
}

const SimResult& Sanitizing::result() const {
    static const SimResult nothing;
    return run_ ? run_->simulation() : nothing;
}

Diagnostics Sanitizing::failures() const {
    Diagnostics list =
        running() || run_->result().fault == Fault::None ? Diagnostics{} : run_->result().diagnostics;
    std::erase_if(list, [](const Diagnostic& each) { return each.severity != Severity::Error; });
    return list;
}

bool Sanitizing::clean() const {
    const sim::SanitizerReport& report = result().report;
    return !running() && !result().cancelled && failures().empty() && !report.coverage.empty() &&
           report.clean();
}

Diagnostics Sanitizing::marks() const {
    Diagnostics list;
    if (shown() && !basis_->stale())
        for (const sim::Finding& finding : result().report.findings)
            addUnique(list, sim::toDiagnostics(finding));
    return list;
}

} // namespace gpulab
