#include "model/problem_list.h"

#include "model/lesson_link.h"
#include "model/session_files.h"

namespace gpulab {

void ProblemList::setLoad(const LoadReport& report) {
    offers = report.offers;
    loadFault_ = report.fault;
    loadDiagnostics_ = report.diagnostics;
    refusals_.clear();
    if (!report.refusedFolder.empty())
        refusals_[report.refusedFolder] = loadDiagnostics_[0];
    if (loadFailed())
        runDiagnostics_.clear();
}

void ProblemList::setRun(Fault fault, Diagnostics errors, Symptom symptom, bool ranToEnd) {
    runFault_ = fault;
    runDiagnostics_ = std::move(errors);
    symptom_ = symptom;
    frameRanToEnd_ = ranToEnd;
}

bool ProblemList::admitForProse(const std::string& path, const std::string& written) {
    const Boundary bounds = boundaryOf(request_);
    if (bounds.admits(path))
        return true;
    try {
        bounds.require(path, locateInProse(lesson_, written));
    } catch (const Refusal& refusal) {
        Diagnostic problem = refusal.diagnostics()[0];
        problem.severity = Severity::Warning;
        if (refusals_.try_emplace(refusal.folder(), problem).second)
            loadDiagnostics_.push_back(problem);
    } catch (const Error&) {
        // It leads nowhere, so there is nothing to allow.
    }
    return false;
}

void ProblemList::warnOfFigure(const std::string& written, const std::string& cause) {
    const std::string start = fmt::format("the figure '{}' is not shown: ", written);
    const std::string why = written.find("://") == std::string::npos ? cause : "gpulab downloads nothing";
    std::erase_if(loadDiagnostics_, [&](const Diagnostic& each) {
        return each.message.starts_with(start) && (cause.empty() || each.message != start + why);
    });
    if (!cause.empty())
        addUnique(loadDiagnostics_, {{Severity::Warning, locateInProse(lesson_, written), start + why}});
}

Diagnostics ProblemList::all() const {
    Diagnostics all = runDiagnostics_;
    addUnique(all, loadDiagnostics_);
    if (!loadFailed())
        addUnique(all, runWarnings_);
    return all;
}

std::string ProblemList::folderToAllow(const Diagnostic& problem) const {
    for (const auto& [folder, refusal] : refusals_)
        if (refusal == problem)
            return folder;
    return "";
}

} // namespace gpulab
