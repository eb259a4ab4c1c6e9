#include "model/autosave.h"

#include "base/paths.h"
#include "base/spelling.h"
#include "lesson/catalog.h"
#include "lesson/recovery.h"
#include "lesson/workspace.h"
#include "model/documents.h"

namespace gpulab {
namespace {

bool isAbout(const AbandonedJournal& journal, const std::string& lesson) {
    return realPath(journal.work.lesson) == realPath(lesson);
}

/// Changes whenever the journal should.
std::uint64_t fingerprint(const Documents& documents) {
    std::string state;
    for (const auto& document : documents.all())
        if (document->dirty())
            state += fmt::format("{} {}\n", document->changes(), document->path());
    return stableHash(state);
}

/// For text that has no tab to go back to. Returns the notice.
std::string moveToBackups(const UnsavedText& unsaved) {
    const std::string name = fileNameOf(unsaved.path);
    const std::string backup = joinPath(freeBackupPath(userDataPath("backups"), "recovered"), name);
    makeFolders(folderOf(backup));
    writeText(backup, unsaved.text, unsaved.style);
    return fmt::format("Unsaved text of {} from an earlier run is in {}", name, shortPath(backup));
}

/// Returns the new folder, which only the user can read.
std::string writeToTemporaryFolder(const Documents& documents) {
    std::string folder = makeTemporaryFolder("gpulab-unsaved-");
    int number = 0;
    for (const std::string& path : documents.dirtyPaths())
        writeFile(joinPath(folder, fmt::format("{}-{}", ++number, fileNameOf(path))),
                  documents.find(path)->text());
    return folder;
}

} // namespace

Autosave::Autosave(bool enabled)
    : journal_(enabled ? std::make_unique<Journal>(userDataPath("recovery")) : nullptr) {}

Autosave::~Autosave() {
    if (journal_ && !leftText_ && (std::uncaught_exceptions() == 0 || !inUse_))
        journal_->discard();
}

void Autosave::warn(std::string message) {
    addUnique(notices_, {{Severity::Warning, {}, std::move(message)}});
}

std::string Autosave::interruptedLesson() {
    if (!journal_)
        return "";
    for (AbandonedJournal& journal : journal_->abandoned()) {
        if (isFile(journal.work.lesson))
            return journal.work.lesson;
        try {
            for (const UnsavedText& unsaved : journal.work.unsaved)
                warn(moveToBackups(unsaved));
            journal.remove();
        } catch (const Error& error) {
            addUnique(notices_, error.diagnostics());
        }
    }
    return "";
}

std::string Autosave::locate(const std::string& given) {
    std::string file = asStored(absolutePath(locateLesson(given)));
    const std::optional<Original> original = journal_ ? originalOf(file) : std::nullopt;
    if (!original)
        return file;
    const std::string workspace = original->copy;
    std::string copy = joinPath(workspace, original->file);
    try {
        addUnique(notices_, syncWorkspace(original->folder, workspace));
    } catch (const Error& error) {
        const Diagnostic& cause = error.diagnostics()[0];
        warn(fmt::format("{} {}: {}",
                         isFile(copy) ? "Your copy of the lesson could not be brought up to date."
                                      : "The lesson is read-only, since no copy of it could be made.",
                         shortPath(cause.where.file), cause.message));
    }
    return isFile(copy) ? copy : file;
}

bool Autosave::wasInterrupted(const std::string& lesson) const {
    return journal_ && std::ranges::any_of(journal_->abandoned(),
                                           [&](const auto& journal) { return isAbout(journal, lesson); });
}

void Autosave::opened(const std::string& lesson, Documents& documents) {
    if (!journal_)
        return;
    lesson_ = lesson;
    original_ = isShipped(lesson) ? std::nullopt : originalOf(lesson);
    recover(documents);
}

void Autosave::recover(Documents& documents) {
    std::vector<AbandonedJournal> taken;
    for (AbandonedJournal& journal : journal_->abandoned()) {
        if (!isAbout(journal, lesson_) && isFile(journal.work.lesson)) {
            if (!journal.work.unsaved.empty() && !contains(mentioned_, journal.work.lesson)) {
                mentioned_.push_back(journal.work.lesson);
                notices_.push_back({Severity::Note,
                                    {},
                                    "Unsaved text from an earlier run comes back when you open " +
                                        shortPath(journal.work.lesson)});
            }
            continue;
        }
        try {
            for (UnsavedText& unsaved : journal.work.unsaved) {
                // The lesson may have been reached by another path this time.
                if (const std::string name = relativePath(unsaved.path, folderOf(journal.work.lesson));
                    isAbout(journal, lesson_) &&
                    realPath(joinPath(folderOf(lesson_), name)) == realPath(unsaved.path))
                    unsaved.path = joinPath(folderOf(lesson_), name);
                const Document* open = documents.find(unsaved.path);
                if (open && open->text() == unsaved.text)
                    continue;
                if (open || !isAbout(journal, lesson_) || isShipped(unsaved.path))
                    warn(moveToBackups(unsaved));
                else if (documents.recover(unsaved.path, unsaved.saved, unsaved.text, unsaved.style).dirty())
                    notices_.push_back(
                        {Severity::Note,
                         {},
                         fmt::format("Your unsaved text of {} was recovered", fileNameOf(unsaved.path))});
            }
            taken.push_back(std::move(journal));
        } catch (const Error& error) {
            addUnique(notices_, error.diagnostics());
        }
    }
    record(documents);
    inUse_ |= !taken.empty();
    // The old journals go only once ours holds their text.
    if (!taken.empty() && journal_->flush())
        for (AbandonedJournal& journal : taken)
            journal.remove();
}

void Autosave::record(const Documents& documents) {
    OpenWork work{lesson_};
    for (const auto& document : documents.all())
        if (document->dirty())
            work.unsaved.push_back(
                {document->path(), document->savedText(), document->text(), document->style()});
    journal_->record(std::move(work));
    recorded_ = fingerprint(documents);
}

void Autosave::poll(Documents& documents) {
    inUse_ = true;
    for (const auto& document : documents.all())
        if (document->takeRefusal())
            notices_.push_back(
                {Severity::Note,
                 {},
                 fileNameOf(document->path()) +
                     " comes with gpulab and is read-only. To change it, copy it beside your kernel"});
    if (journal_ && fingerprint(documents) != recorded_)
        record(documents);
}

void Autosave::keepCopy(const Document& document) {
    if (!journal_ || document.clashes() || document.readOnly())
        return;
    const std::string name = fileNameOf(document.path());
    const std::string copy =
        userDataPath(fmt::format("backups/{:08x}-{}", stableHash(document.text()) >> 32, name));
    try {
        makeFolders(folderOf(copy));
        writeFile(copy, document.text());
        warn(fmt::format("A copy of your {} is in {}", name, shortPath(copy)));
    } catch (const Error&) {
        // The save's own message has told of the full disk.
    }
}

std::string Autosave::leave(Documents& documents) {
    documents.update();
    const Names paths = documents.dirtyPaths();
    if (!journal_ || paths.empty())
        return "";
    leftText_ = true;
    record(documents);
    if (journal_->flush())
        return "your unsaved text comes back when you start gpulab again";
    try {
        return "your unsaved text is in " + writeToTemporaryFolder(documents);
    } catch (const std::runtime_error&) {
        std::string all = "your unsaved text could not be stored anywhere, so here it is";
        for (const std::string& path : paths)
            all += fmt::format("\n==> {} <==\n{}", path, documents.find(path)->text());
        return all;
    }
}

bool Autosave::canReset(const std::string& file) const {
    if (!original_ || file.empty())
        return original_.has_value();
    const std::string name = relativePath(file, original_->copy);
    return !name.starts_with("..") && isFile(joinPath(original_->folder, name));
}

void Autosave::reset(Documents& documents, const std::string& file) {
    if (!canReset(file))
        failInput({file}, "only a lesson of a course has an original to go back to");
    const std::string original = original_->folder;
    const std::string copy = original_->copy;
    const Names files = file.empty() ? filesToCopy(original) : Names{relativePath(file, copy)};
    documents.update();
    Sources::Unsaved unsaved;
    for (const std::string& path : documents.dirtyPaths())
        unsaved[path] = documents.find(path)->text();

    const std::string backup = resetWorkspace(original, copy, files, unsaved, userDataPath("backups"));
    for (const std::string& name : files)
        if (Document* document = documents.find(joinPath(copy, name)))
            document->revert();
    const std::string what = file.empty() ? "The lesson" : fileNameOf(file);
    if (backup.empty())
        notices_.push_back({Severity::Note, {}, what + " is already the original"});
    else
        warn(fmt::format("{} is back to the original. Your version is in {}", what, shortPath(backup)));
}

Diagnostics Autosave::takeNotices() {
    if (journal_)
        addUnique(notices_, journal_->takeNotices());
    return std::exchange(notices_, {});
}

} // namespace gpulab
