#include "ui/model/document.h"

#include <utility>

namespace gpulab {

Document::Document(const std::string& path)
    : path_(path), disk_(readText(path)), editor_(path, disk_.text), text_(disk_.text),
      revision_(editor_.buffer().revision()) {}

bool Document::update() {
    if (editor_.buffer().revision() == revision_)
        return false;
    revision_ = editor_.buffer().revision();
    text_ = editor_.buffer().text();
    overridesDisk_ = true;
    return true;
}

void Document::take(TextFile file) {
    disk_ = std::move(file);
    if (text_ != disk_.text)
        editor_.buffer().replaceText(disk_.text);
    update();
    overridesDisk_ = false;
}

void Document::readDisk() {
    update();
    TextFile file;
    try {
        file = readText(path_);
    } catch (const Error&) {
        missing_ = true;
        return;
    }
    missing_ = false;
    clash_.reset();
    if (!dirty() || file.text == text_)
        take(std::move(file));
    else if (file.text != disk_.text)
        clash_ = std::move(file);
}

std::string Document::resolveClash(bool keepMine, const std::string& backupFolder) {
    update();
    const std::string& loser = keepMine ? clash_->text : text_;
    std::string backup =
        joinPath(backupFolder, fmt::format("{:08x}-{}", stableHash(loser) >> 32, fileNameOf(path_)));
    makeFolders(backupFolder);
    writeText(backup, loser, clash_->style);
    TextFile theirs = *std::exchange(clash_, std::nullopt);
    if (keepMine)
        disk_ = std::move(theirs);
    else
        take(std::move(theirs));
    return backup;
}

void Document::save() {
    // An outside save may have come since the watcher last looked.
    if (clash_ || (isFile(path_) && readText(path_).text != disk_.text))
        readDisk();
    update();
    if (clash_)
        failInput({path_}, "it was also changed outside gpulab; first choose which version to keep");
    makeFolders(folderOf(path_));
    writeText(path_, text_, disk_.style);
    disk_.text = text_;
    missing_ = false;
}

} // namespace gpulab
