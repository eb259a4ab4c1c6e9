#include "base/paths.h"
#include "formats/data_file.h"
#include "ui/model/playground.h"

namespace gpulab {

bool Playground::pollFiles() {
    if (!watcher_.due())
        return false;
    Names paths = watched_;
    for (const auto& document : documents.all())
        paths.push_back(document->path());
    watcher_.watch(paths, readSince_);
    const Names changed = watcher_.changes();
    for (const std::string& path : changed) {
        if (Document* document = documents.find(path))
            documents.readDisk(*document);
        revision_ += contains(watched_, path);
    }
    if (!changed.empty())
        request.unsaved = documents.overrides();
    deleted_.clear();
    for (const std::string& path : paths)
        if ((documents.find(path) || path == request.path) && !contains(deleted_, path) && !isFile(path))
            deleted_.push_back(path);
    return !changed.empty();
}

void Playground::explainDeletions(Diagnostics& all) const {
    const bool folderIsGone = !deleted_.empty() && !isFolder(folderOf(request.path));
    for (const std::string& path : deleted_) {
        const std::size_t said =
            std::erase_if(all, [&](const Diagnostic& each) { return each.where == Location{path}; });
        std::string message = folderIsGone && path == request.path
                                  ? "the lesson's folder was deleted or moved"
                                  : "the file was deleted or moved";
        message += documents.find(path) ? ". Its text is still here, and Ctrl+S writes it again"
                                        : ". Put it back, and the lesson goes on";
        all.push_back({said > 0 ? Severity::Error : Severity::Warning, {path}, message});
    }
}

void Playground::reload() {
    ++revision_;
    for (const auto& document : documents.all())
        documents.readDisk(*document);
    request.unsaved = documents.overrides();
}

void Playground::save(Document& document) {
    boundary().require(document.path());
    if (const std::string notice = document.save(); !notice.empty())
        notices_.push_back({Severity::Warning, {}, notice});
    watcher_.accept(document.path());
    std::erase(deleted_, document.path());
    request.unsaved = documents.overrides();
    // The file may have been missing.
    revision_ += loadFault_ == Fault::Input;
}

void Playground::resolveClash(Document& document, bool keepMine) {
    const std::string backup = document.resolveClash(keepMine, userDataPath("backups"));
    notices_.push_back({Severity::Note, {}, "The other version is in " + backup});
    request.unsaved = documents.overrides();
}

void Playground::exportRaw(const Output& output) {
    if (!worker_)
        failInput({}, "there is nothing to export until the lesson runs again");
    worker_->send(Export{output});
    exporting_.push_back(output.file);
}

void Playground::useAsInput(const std::string& file, const std::string& resourceName) {
    const ResourceInfo* target = resource(resourceName);
    const bool wantsTexture = isImageFile(file);
    for (const ResourceInfo& each : lesson_.resources)
        if ((!target || !target->lastWriter.empty()) && each.lastWriter.empty() &&
            each.isTexture == wantsTexture)
            target = &each;
    if (!target)
        failInput({file}, "this lesson has no input for it; drop it on the view that should take it");
    if (!inputsBeforeTrial_)
        inputsBeforeTrial_ = request.inputs;
    request.inputs[target->name] = file;
    notices_.push_back(
        {Severity::Note, {}, fmt::format("{} now starts from {}", target->name, fileNameOf(file))});
}

} // namespace gpulab
