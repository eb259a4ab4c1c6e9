#include "model/documents.h"

namespace gpulab {

Document* Documents::find(const std::string& path) const {
    for (const auto& document : documents_)
        if (document->path() == path)
            return document.get();
    return nullptr;
}

Document& Documents::load(const std::string& path) {
    if (Document* document = find(path))
        return *document;
    boundary().require(path);
    Document& document = *documents_.emplace_back(std::make_unique<Document>(path));
    document.shown = false;
    return document;
}

void Documents::close(const std::string& path) {
    if (Document* document = find(path))
        hide(*document);
    std::erase_if(documents_, [&](const auto& document) { return document->path() == path; });
}

Document& Documents::open(const std::string& path) {
    current_ = &load(path);
    current_->shown = true;
    return *current_;
}

Document& Documents::recover(const std::string& path, const std::string& saved, const std::string& text,
                             const TextStyle& style) {
    current_ = documents_.emplace_back(std::make_unique<Document>(path, saved, text, style)).get();
    return *current_;
}

void Documents::readDisk(Document& document) const {
    if (boundary().admits(document.path()))
        document.readDisk();
}

std::vector<Document*> Documents::shown() const {
    std::vector<Document*> tabs;
    for (const auto& document : documents_)
        if (document->shown)
            tabs.push_back(document.get());
    return tabs;
}

void Documents::hide(Document& document) {
    if (current_ == &document)
        cycle(-1);
    document.shown = false;
    if (current_ == &document)
        current_ = nullptr;
}

void Documents::showOnly(const Names& paths) {
    Document* const before = current_;
    const std::string name = current_ ? fileNameOf(current_->path()) : "";
    for (const auto& document : documents_)
        document->shown = document->dirty();
    Document* chosen = nullptr;
    for (const std::string& path : paths) {
        try {
            Document& document = open(path);
            if (!chosen || fileNameOf(path) == name)
                chosen = &document;
        } catch (const Error&) {
            // The load reports the same file, with the line that names it.
        }
    }
    std::ranges::stable_sort(documents_, {}, [&](const auto& document) {
        return std::ranges::find(paths, document->path()) - paths.begin();
    });
    // Between a file and its solution, the place stays.
    if (chosen && before && chosen != before && fileNameOf(chosen->path()) == name)
        chosen->editor().goTo(before->editor().line(), 0);
    current_ = chosen ? chosen : shown().empty() ? nullptr : shown().front();
}

void Documents::cycle(int direction) {
    const std::vector<Document*> tabs = shown();
    if (!tabs.empty())
        current_ =
            tabs[(std::find(tabs.begin(), tabs.end(), current_) - tabs.begin() + tabs.size() + direction) %
                 tabs.size()];
}

bool Documents::update() {
    bool edited = false;
    for (std::size_t i = 0, count = documents_.size(); i < count; ++i) {
        Document& document = *documents_[i];
        const std::string target =
            divert && document.wasEdited() ? divert(document.path(), document.text()) : "";
        if (!target.empty()) {
            // The editor, with its cursor and undo steps, goes on in the new file.
            if (document.dirty())
                documents_.push_back(std::make_unique<Document>(document.path(), document.savedText(),
                                                                document.text(), document.style()));
            close(target);
            document.becomeFile(target);
            return update();
        }
        edited |= document.update();
    }
    return edited;
}

Sources::Unsaved Documents::overrides() const {
    Sources::Unsaved texts;
    for (const auto& document : documents_)
        if (document->overridesDisk())
            texts[document->path()] = document->text();
    return texts;
}

Names Documents::dirtyPaths() const {
    Names paths;
    for (const auto& document : documents_)
        if (document->dirty())
            paths.push_back(document->path());
    return paths;
}

} // namespace gpulab
