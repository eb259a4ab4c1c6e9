#include "ui/model/playground.h"

namespace gpulab {

bool Playground::withdrawRefusedInput(const LoadReport& report) {
    if (!inputsBeforeTrial_ || sent_->load.inputs != request.inputs)
        return false;
    auto before = *std::exchange(inputsBeforeTrial_, std::nullopt);
    if (report.fault != Fault::Input || loadFault_ == Fault::Input || before == request.inputs)
        return false;
    request.inputs = std::move(before);
    addUnique(notices_, report.diagnostics);
    return true;
}

void Playground::applyLoad() {
    if (!earlyLoad_)
        return;
    LoadReport report = *std::exchange(earlyLoad_, std::nullopt);
    if (withdrawRefusedInput(report))
        return;
    loadFault_ = report.fault;
    loadDiagnostics_ = std::move(report.diagnostics);
    refusals_.clear();
    if (!report.refusedFolder.empty())
        refusals_[report.refusedFolder] = loadDiagnostics_[0];
    watched_ = std::move(report.watched);
    if (loadFault_ != Fault::None)
        runDiagnostics_.clear();
    if (!report.lesson) {
        if (documents.all().empty())
            documents.showOnly({request.path});
        return;
    }

    LessonInfo& fresh = *report.lesson;
    if (loadFault_ != Fault::None) {
        // The views still show the last good build, and a broken bare kernel tells nothing of its own.
        fresh.resources = lesson_.resources;
        fresh.continuous = lesson_.continuous;
        fresh.generated = lesson_.generated;
        for (PassInfo& pass : fresh.passes)
            if (const PassInfo* old = findNamed(lesson_.passes, pass.name); old && pass.listings.empty())
                pass.listings = old->listings;
        if (fresh.passes.empty()) {
            fresh.params = lesson_.params;
            fresh.views = lesson_.views;
            fresh.passes = lesson_.passes;
        }
    }
    if (fresh.open != lesson_.open)
        documents.showOnly(fresh.open);
    if (fresh.views != lesson_.views) {
        views.clear();
        for (const ViewSpec& spec : fresh.views)
            views.push_back(settingsFor(spec));
    }
    lesson_ = std::move(fresh);
    ++loads_;
}

} // namespace gpulab
