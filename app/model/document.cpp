#include "model/document.h"

#include "base/paths.h"
#include "base/stored_file.h"
#include "lesson/workspace.h"

namespace gpulab {

Document::Document(const std::string& path, TextFile disk)
    : path_(path), disk_(std::move(disk)), editor_(path, disk_.text), text_(disk_.text),
      revision_(editor_.buffer().revision()), readOnly_(isShipped(path)) {}

Document::Document(const std::string& path) : Document(path, readText(path)) {}

Document::Document(const std::string& path, const std::string& saved, const std::string& text,
                   const TextStyle& style)
    : Document(path, TextFile{saved, style}) {
    editor_.buffer().replaceText(text);
    readDisk();
    recovered_ = true;
}

bool Document::update() {
    if (editor_.buffer().revision() == revision_)
        return std::exchange(recovered_, false);
    if (readOnly_ && editor_.buffer().text() != disk_.text) {
        editor_.buffer().replaceText(disk_.text);
        refused_ = true;
    }
    revision_ = editor_.buffer().revision();
    text_ = editor_.buffer().text();
    overridesDisk_ = !readOnly_;
    ++changes_;
    return true;
}

void Document::becomeFile(const std::string& path) {
    path_ = path;
    disk_ = readText(path);
    clash_.reset();
    missing_ = false;
    editor_.focus();
}

void Document::take(TextFile file) {
    disk_ = std::move(file);
    ++changes_;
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
    else
        disk_.style = file.style;
}

std::string Document::resolveClash(bool keepMine, const std::string& backupFolder) {
    update();
    const std::string& loser = keepMine ? clash_->text : text_;
    std::string backup =
        joinPath(backupFolder, fmt::format("{:08x}-{}", stableHash(loser) >> 32, fileNameOf(path_)));
    makeFolders(backupFolder);
    writeText(backup, loser, clash_->style);
    TextFile theirs = *std::exchange(clash_, std::nullopt);
    ++changes_;
    if (keepMine)
        disk_ = std::move(theirs);
    else
        take(std::move(theirs));
    return backup;
}

std::string Document::save() {
    refuseShipped(path_);
    makeFolders(folderOf(path_));
    // Another running copy must not save between our look and our write.
    const WriteLock lock(folderOf(realPath(path_)));
    // An outside save may have come since the watcher last looked.
    if (clash_ || (isFile(path_) && readText(path_).text != disk_.text))
        readDisk();
    update();
    if (clash_)
        failInput({path_}, "it was also changed outside gpulab; first choose which version to keep");
    try {
        writeText(path_, text_, disk_.style);
    } catch (const Error& error) {
        failInput({path_}, error.diagnostics()[0].message + ". Your text is still in the editor");
    }
    disk_.text = text_;
    missing_ = false;
    ++changes_;
    if (canEncode(text_, disk_.style))
        return "";
    return fmt::format("{} is now saved as UTF-8, since {} cannot hold all of its characters",
                       fileNameOf(path_), std::exchange(disk_.style.encoding, "UTF-8"));
}

void Document::revert() {
    update();
    take(readText(path_));
    clash_.reset();
    missing_ = false;
}

} // namespace gpulab
