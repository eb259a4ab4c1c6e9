#include "model/session_files.h"

#include "base/clock.h"
#include "base/paths.h"
#include "lesson/catalog.h"
#include "lesson/lesson.h"
#include "lesson/permissions.h"
#include "lesson/workspace.h"

#include <fmt/format.h>

namespace gpulab {

Boundary boundaryOf(const LoadRequest& request) {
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

bool SessionFiles::poll() {
    constexpr double typingPauseSeconds = 0.15;
    if (documents_.update())
        typedAt_ = now();
    const bool changed = pollDisk();
    if (typedAt_ && now() - *typedAt_ >= typingPauseSeconds) {
        typedAt_.reset();
        request_.unsaved = documents_.overrides();
    }
    return changed;
}

bool SessionFiles::pollDisk() {
    if (!watcher_.due())
        return false;
    Names paths = watched;
    for (const auto& document : documents_.all())
        paths.push_back(document->path());
    watcher_.watch(paths, readSince);
    const Names changed = watcher_.changes();
    for (const std::string& path : changed) {
        if (Document* document = documents_.find(path))
            documents_.readDisk(*document);
        revision_ += contains(watched, path);
    }
    if (!changed.empty())
        request_.unsaved = documents_.overrides();
    deleted_.clear();
    for (const std::string& path : paths)
        if ((documents_.find(path) || path == request_.path) && !contains(deleted_, path) && !isFile(path))
            deleted_.push_back(path);
    return !changed.empty();
}

void SessionFiles::explainDeletions(Diagnostics& all) const {
    const bool folderIsGone = !deleted_.empty() && !isFolder(folderOf(request_.path));
    for (const std::string& path : deleted_) {
        const std::size_t said =
            std::erase_if(all, [&](const Diagnostic& each) { return each.where == Location{path}; });
        std::string message = folderIsGone && path == request_.path
                                  ? "the lesson's folder was deleted or moved"
                                  : "the file was deleted or moved";
        message += documents_.find(path) ? ". Its text is still here, and Ctrl+S writes it again"
                                         : ". Put it back, and the lesson goes on";
        all.push_back({said > 0 ? Severity::Error : Severity::Warning, {path}, message});
    }
}

std::string SessionFiles::startSolution(const std::string& path, const std::string& text) try {
    const std::string folder = folderOf(request_.path);
    const std::string name = relativePath(path, folder);
    if (!request_.solution || isKernelFile(request_.path) || !isCodeFile(path) || isShipped(path) ||
        isStudentsEdition(folder) || name.starts_with("..") || name.starts_with("solution/"))
        return "";
    std::string solved = joinPath(folder, "solution/" + name);
    if (isFile(solved)) {
        documents_.open(solved).editor().focus();
        failInput(
            {}, fmt::format("the solution is shown, so this is solution/{}. To edit the starter, choose Mine",
                            name));
    }
    boundaryOf(request_).require(solved);
    makeFolders(folderOf(solved));
    writeText(solved, text, styleOf(path));
    notices_.push_back({Severity::Note,
                        {},
                        fmt::format("You are now writing solution/{}; the starter stays as it is", name)});
    ++revision_;
    return solved;
} catch (const Error& error) {
    documents_.find(path)->editor().buffer().replaceText(text);
    addUnique(notices_, error.diagnostics());
    return "";
}

void SessionFiles::reload() {
    ++revision_;
    for (const auto& document : documents_.all())
        documents_.readDisk(*document);
    request_.unsaved = documents_.overrides();
}

void SessionFiles::save(Document& document) {
    boundaryOf(request_).require(document.path());
    if (const std::string notice = document.save(); !notice.empty())
        notices_.push_back({Severity::Warning, {}, notice});
    watcher_.accept(document.path());
    std::erase(deleted_, document.path());
    request_.unsaved = documents_.overrides();
    // The file may have been missing.
    revision_ += problems_.loadFault() == Fault::Input;
}

void SessionFiles::resolveClash(Document& document, bool keepMine) {
    const std::string backup = document.resolveClash(keepMine, userDataPath("backups"));
    notices_.push_back({Severity::Note, {}, "The other version is in " + backup});
    request_.unsaved = documents_.overrides();
}

void SessionFiles::allow(const std::string& folder) {
    request_.allowed.push_back(folder);
    rememberFolder(folderOf(request_.path), folder, notices_);
}

} // namespace gpulab
