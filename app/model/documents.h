#pragma once

#include "base/sources.h"
#include "model/document.h"

#include <functional>
#include <memory>

namespace gpulab {

/// The open files: one document for each path, however many passes use it.
class Documents {
public:
    const std::vector<std::unique_ptr<Document>>& all() const { return documents_; }
    Document* find(const std::string& path) const;
    Document* current() const { return current_; }

    /// Gives the file a tab, and makes it the current one.
    Document& open(const std::string& path);
    /// Without a tab, unless it has one.
    Document& load(const std::string& path);
    /// Forgets it, with any unsaved text.
    void close(const std::string& path);
    /// The same with unsaved text from an earlier run, for a file that is not open yet.
    Document& recover(const std::string& path, const std::string& saved, const std::string& text,
                      const TextStyle& style = {});
    /// Hides the tab. Unsaved text and undo steps stay.
    void hide(Document& document);
    /// Shows these in order, then any with unsaved text. Files that cannot be read are left out.
    void showOnly(const Names& paths);
    /// Moves to the next tab, or with -1 the previous.
    void cycle(int direction);

    /// True if any was edited since the last call.
    bool update();
    Sources::Unsaved overrides() const;
    Names dirtyPaths() const;

    /// Does not if its file has become a link that leads out of the lesson.
    void readDisk(Document& document) const;

    /// The new file that an edit of this one is to go to, made from that text; empty for the file itself.
    std::function<std::string(const std::string& path, const std::string& text)> divert;
    /// Files outside it are not opened.
    std::function<Boundary()> boundary = [] { return Boundary(); };

private:
    std::vector<Document*> shown() const;

    std::vector<std::unique_ptr<Document>> documents_;
    Document* current_ = nullptr;
};

} // namespace gpulab
