#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/permissions.h"
#include "ui/model/lesson_link.h"
#include "ui/model/playground.h"

namespace gpulab {

Boundary Playground::boundary() const {
    if (isKernelFile(request.path))
        return {};
    // Messages also point into the user's data files, and into the original of a shipped lesson.
    Names allowed = request.allowed;
    allowed.insert(allowed.end(), {shippedPath("lessons"), shippedPath("shaders")});
    for (const auto& [resource, file] : request.inputs)
        if (isFile(file))
            allowed.push_back(file);
    return {isFolder(request.path) ? request.path : folderOf(request.path), allowed};
}

void Playground::allow(const std::string& folder) {
    request.allowed.push_back(folder);
    rememberFolder(folderOf(request.path), folder, notices_);
}

bool Playground::admitForProse(const std::string& path, const std::string& written) {
    const Boundary bounds = boundary();
    if (bounds.admits(path))
        return true;
    try {
        bounds.require(path, placeInProse(lesson_, written));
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

void Playground::warnOfFigure(const std::string& written, const std::string& cause) {
    const std::string start = fmt::format("the figure '{}' is not shown: ", written);
    const std::string why = written.find("://") == std::string::npos ? cause : "gpulab downloads nothing";
    std::erase_if(loadDiagnostics_, [&](const Diagnostic& each) {
        return each.message.starts_with(start) && (cause.empty() || each.message != start + why);
    });
    if (!cause.empty())
        addUnique(loadDiagnostics_, {{Severity::Warning, placeInProse(lesson_, written), start + why}});
}

std::string Playground::folderToAllow(const Diagnostic& problem) const {
    for (const auto& [folder, refusal] : refusals_)
        if (refusal == problem)
            return folder;
    return "";
}

} // namespace gpulab
