#include "base/formats/data_file.h"
#include "base/paths.h"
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
            document->readDisk();
        revision_ += contains(watched_, path);
    }
    if (!changed.empty())
        request.unsaved = documents.overrides();
    return !changed.empty();
}

void Playground::reload() {
    ++revision_;
    for (const auto& document : documents.all())
        document->readDisk();
    request.unsaved = documents.overrides();
}

void Playground::save(Document& document) {
    document.save();
    watcher_.accept(document.path());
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
