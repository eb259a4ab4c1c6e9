#pragma once

#include "editor/json_edit.h"
#include "runtime/offer.h"

namespace gpulab {

class Document;
class LessonSession;

/// Edits an open lesson's passes, resources, params and tasks. Each edit is one undo step in the text of
/// its lesson.json, and nothing is kept beside that text.
class LessonEditor {
public:
    /// A key with dots in it, as `place.file`, and its value as typed.
    using Setting = std::pair<std::string, std::string>;

    explicit LessonEditor(LessonSession& session) : session_(session) {}

    bool canEdit() const;
    /// Throws while the text is no JSON.
    const Json& json();
    /// An entry's own name, or else what it goes by.
    std::string nameOf(const JsonPath& entry);
    std::vector<Setting> settingsOf(const JsonPath& entry);

    /// In a table with names, the first setting is the name. Returns the new entry.
    JsonPath add(const std::string& table, const std::vector<Setting>& settings);
    /// An empty value removes the key.
    void set(const JsonPath& entry, const Setting& setting);
    void remove(const JsonPath& entry);
    /// Both return the entry's new path.
    JsonPath move(JsonPath entry, bool down);
    /// The lesson's mentions follow. Kernels stay as they are, and get the old name through "bind" or "set".
    JsonPath rename(JsonPath entry, const std::string& name);
    void accept(const Offer& offer);
    void replaceFileName(const std::string& before, const std::string& after);
    void undo(bool redo = false);

private:
    Document& document();
    /// The text of `json`.
    const std::string& validText();
    void commit(const std::string& text);
    std::string withOldNameKept(std::string text, const JsonPath& entry, const std::string& name);

    LessonSession& session_;
    std::string parsed_;
    Json json_;
};

} // namespace gpulab
