#include "model/documents.h"

namespace gpulab {

Document* Documents::find(const std::string& path) const {
    for (const auto& document : documents_)
        if (document->path() == path)
            return document.get();
    return nullptr;
}

Document& Documents::open(const std::string& path) {
    Document* document = find(path);
    if (!document)
        boundary().require(path);
    current_ = document ? document : documents_.emplace_back(std::make_unique<Document>(path)).get();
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
    for (const auto& document : documents_)
        edited |= document->update();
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
