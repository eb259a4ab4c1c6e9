#include "model/lesson_editor.h"

#include "base/files.h"
#include "editor/lesson_schema.h"
#include "lesson/workspace.h"
#include "model/lesson_folder.h"
#include "model/lesson_session.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

/// At the commas outside brackets.
Names listItems(const std::string& typed) {
    Names items(1);
    int depth = 0;
    for (const char c : typed) {
        depth += (c == '(' || c == '[') - (c == ')' || c == ']');
        if (c == ',' && depth == 0)
            items.emplace_back();
        else
            items.back() += c;
    }
    return items;
}

/// Text needs no quotes, and a list no brackets.
Json typedValue(const JsonPath& path, std::string typed) {
    typed = trim(typed);
    const bool isText =
        schemaAllows(path, "string") && !schemaAllows(path, "number") && !schemaAllows(path, "boolean");
    const bool isProse = isText && (!schemaAllows(path, "array") || contains(path, "hints"));
    if (isProse)
        return replaceAll(typed, "\\n", "\n");
    if (const Names items = listItems(typed); items.size() > 1 && typed[0] != '{' && typed[0] != '"') {
        Json list = Json::array();
        for (const std::string& item : items)
            list.add(typedValue(below(path, {"0"}), item));
        return list;
    }
    Json value = typed;
    try {
        value = Json::parse(typed, "");
    } catch (const Error&) {
        // A name or an expression.
    }
    const bool onlyList = schemaAllows(path, "array") && isOneOf(path.back(), {"data", "options", "views"});
    return onlyList && !value.is(Json::Kind::Array) ? Json::array().add(value) : value;
}

bool sameValue(const Json& a, const Json& b) {
    return inlineJson(a) == inlineJson(b);
}

void addSettings(const Json& json, const JsonPath& path, const std::string& key,
                 std::vector<LessonEditor::Setting>& all) {
    const bool isList = json.is(Json::Kind::Array);
    Names parts;
    for (const Json& part : json.oneOrMany())
        parts.push_back(part.is(Json::Kind::String) ? replaceAll(part.text, "\n", "\\n") : inlineJson(part));
    const bool nests =
        !json.items.empty() && (!isList || contains(path, "hints") || json.items[0].is(Json::Kind::Object));
    if (!nests) {
        const std::string plain = join(parts, ", ");
        all.emplace_back(key, !plain.empty() && sameValue(typedValue(path, plain), json) ? plain
                                                                                         : inlineJson(json));
        return;
    }
    for (std::size_t i = 0; i < json.items.size(); ++i)
        if (const std::string name = isList ? std::to_string(i) : json.items[i].name; name != "passes")
            addSettings(json.items[i], below(path, {name}), key.empty() ? name : key + "." + name, all);
}

using Visitor = std::function<void(const JsonPath& path, const Json& value)>;

/// Children go first, so that a visit may rename its own key.
void visitAll(const Json& json, const JsonPath& path, const Visitor& visit) {
    for (std::size_t i = 0; i < json.items.size(); ++i)
        visitAll(json.items[i],
                 below(path, {json.is(Json::Kind::Array) ? std::to_string(i) : json.items[i].name}), visit);
    if (!path.empty())
        visit(path, json);
}

/// Of a value, or of the list that it is in.
std::string keyOf(const JsonPath& path) {
    return *std::find_if(path.rbegin(), path.rend() - 1,
                         [](const std::string& key) { return !parseNumber(key); });
}

bool namesFile(const JsonPath& path) {
    return isOneOf(keyOf(path), {"file", "compute", "vertex", "geometry", "fragment", "graph", "common",
                                 "open", "text", "picture", "recorded"});
}

/// Whether names of params and resources stand in it without braces.
bool holdsNames(const JsonPath& path, const Json& value) {
    if (contains(path, "defines") || path[0] == "params" ||
        findNamed(static_cast<const Symbols&>(schemaWords(path)), value.text))
        return false;
    return !namesFile(path) &&
           !isOneOf(keyOf(path), {"$schema", "title", "summary", "requires", "goal", "hints", "name", "id",
                                  "find", "entry", "after", "pass", "buffer", "texture", "null"});
}

std::string withWordReplaced(std::string text, const std::string& word, const std::string& by) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;) {
        const bool whole = (at == 0 || !(isIdentifierChar(text[at - 1]) || text[at - 1] == '.')) &&
                           !isIdentifierChar(text[at + word.size()]);
        if (whole)
            text.replace(at, word.size(), by);
        at += whole ? by.size() : 1;
    }
    return text;
}

void checkNewName(const Json& lesson, const std::string& name) {
    if (!isIdentifier(name))
        failInput({}, fmt::format("'{}' cannot be a name: use letters, digits and _, and start with a letter",
                                  name));
    for (const char* table : {"params", "resources", "let"})
        if (jsonAt(lesson, {table, name}))
            failInput({}, fmt::format("the lesson already has something called '{}'", name));
}

bool hasNamedEntries(const std::string& table) {
    return isOneOf(table, {"params", "resources"});
}

} // namespace

bool LessonEditor::canEdit() const {
    return toLower(fileNameOf(session_.lesson().file)) == "lesson.json" && !isShipped(session_.lesson().file);
}

Document& LessonEditor::document() {
    return session_.documents.load(session_.lesson().file);
}

const Json& LessonEditor::json() {
    if (const std::string text = document().editor().buffer().text(); text != parsed_ || text.empty()) {
        Json fresh = Json::parse(text, session_.lesson().file);
        fresh.members();
        json_ = std::move(fresh);
        parsed_ = text;
    }
    return json_;
}

const std::string& LessonEditor::validText() {
    json();
    return parsed_;
}

void LessonEditor::commit(const std::string& text) {
    document().editor().buffer().replaceText(text);
    document().shown = true;
}

void LessonEditor::undo(bool redo) {
    redo ? document().editor().buffer().redo() : document().editor().buffer().undo();
}

std::string LessonEditor::nameOf(const JsonPath& entry) {
    const Json* found = jsonAt(json(), entry);
    if (!found || hasNamedEntries(entry[0]))
        return entry.back();
    if (const Json* name = jsonAt(*found, {entry[0] == "tasks"   ? "id"
                                           : entry[0] == "views" ? "resource"
                                                                 : "name"}))
        return name->text;
    for (const PassInfo& pass : session_.lesson().passes)
        if (entry[0] == "passes" && pass.entry == found->where)
            return pass.name;
    return found->items.empty() ? found->text : found->items[0].name;
}

std::vector<LessonEditor::Setting> LessonEditor::settingsOf(const JsonPath& entry) {
    std::vector<Setting> all;
    if (const Json* found = jsonAt(json(), entry); found && !found->items.empty())
        addSettings(*found, entry, "", all);
    return all;
}

JsonPath LessonEditor::add(const std::string& table, const std::vector<Setting>& settings) {
    const Json* entries = json().find(table);
    const bool named = hasNamedEntries(table);
    JsonPath entry{table, named ? std::string(trim(settings.at(0).second))
                                : std::to_string(entries ? entries->items.size() : 0)};
    if (named)
        checkNewName(json_, entry[1]);
    std::string text = withValue(parsed_, entry, Json::object());
    for (const auto& [key, typed] : std::span(settings).subspan(named))
        if (const JsonPath path = below(entry, split(key, '.')); !trim(typed).empty())
            text = withValue(text, path, typedValue(path, typed));
    commit(text);
    return entry;
}

void LessonEditor::set(const JsonPath& entry, const Setting& setting) {
    const JsonPath path = below(entry, split(trim(setting.first), '.'));
    if (contains(path, ""))
        failInput({}, "give the key a name, such as \"when\" or \"set.radius\"");
    std::string text = validText();
    // A view may be just its resource's name.
    if (const Json* found = jsonAt(json_, entry); found && found->is(Json::Kind::String))
        text = withValue(text, entry, Json::object().set("resource", *found));
    commit(trim(setting.second).empty() ? withoutValue(text, path)
                                        : withValue(text, path, typedValue(path, setting.second)));
}

void LessonEditor::remove(const JsonPath& entry) {
    const Json* views = json().find("views");
    std::string text = withoutValue(parsed_, entry);
    for (std::size_t i = views && entry[0] == "resources" ? views->items.size() : 0; i-- > 0;)
        if (const JsonPath view{"views", std::to_string(i)}; nameOf(view) == entry[1])
            text = withoutValue(text, view);
    commit(text);
}

JsonPath LessonEditor::move(JsonPath entry, bool down) {
    const Json& list = *jsonAt(json(), {entry.begin(), entry.end() - 1});
    const auto index = jsonAt(json_, entry) - list.items.data();
    const auto other = index + (down ? 1 : -1);
    if (other < 0 || other >= std::ssize(list.items))
        return entry;
    const auto pathOf = [&](std::ptrdiff_t at) {
        JsonPath path = entry;
        path.back() = list.is(Json::Kind::Array) ? std::to_string(at) : list.items[at].name;
        return path;
    };
    commit(movedDown(parsed_, pathOf(std::min(index, other))));
    return list.is(Json::Kind::Array) ? pathOf(other) : entry;
}

std::string LessonEditor::withOldNameKept(std::string text, const JsonPath& entry, const std::string& name) {
    const char* key = entry[0] == "params" ? "set" : "bind";
    visitAll(json_, {}, [&](const JsonPath& path, const Json& value) {
        const auto pass = std::ranges::find(session_.lesson().passes, value.where, &PassInfo::entry);
        if (pass == session_.lesson().passes.end() || !value.is(Json::Kind::Object))
            return;
        for (const auto& [inKernel, inLesson] : pass->byName)
            if (const Json* given = value.find(key);
                inLesson == entry[1] && (!given || given->is(Json::Kind::Object)))
                text = withValue(text, below(path, {key, inKernel}), name);
    });
    return text;
}

JsonPath LessonEditor::rename(JsonPath entry, const std::string& name) {
    const std::string old = nameOf(entry);
    if (name == old)
        return entry;
    const bool named = hasNamedEntries(entry[0]);
    if (named)
        checkNewName(json_, name);
    std::string text = parsed_;
    visitAll(json_, {}, [&](const JsonPath& path, const Json& value) {
        std::string fresh = value.text;
        if (entry[0] == "passes" && isOneOf(keyOf(path), {"after", "pass"}) && fresh == old)
            fresh = name;
        if (named)
            fresh = holdsNames(path, value) ? withWordReplaced(fresh, old, name)
                                            : replaceAll(fresh, "{" + old + "}", "{" + name + "}");
        if (entry[0] == "resources" && isOneOf(keyOf(path), {"goal", "hints"}))
            fresh = replaceAll(fresh, "(view:" + old + ")", "(view:" + name + ")");
        if (value.is(Json::Kind::String) && fresh != value.text)
            text = withValue(text, path, fresh);
        const bool inCase = isOneOf(path[0], {"tasks", "full_size"}) && path.size() > 2 &&
                            path[path.size() - 2] == (entry[0] == "params" ? "set" : "resources");
        if (named && path.back() == old && (inCase || path == entry))
            text = withKey(text, path, name);
    });
    if (!named) {
        commit(withValue(text, below(entry, {entry[0] == "tasks" ? "id" : "name"}), name));
        return entry;
    }
    commit(withOldNameKept(text, entry, name));
    return {entry[0], name};
}

void LessonEditor::replaceFileName(const std::string& before, const std::string& after) {
    std::string text = validText();
    visitAll(json_, {}, [&](const JsonPath& path, const Json& value) {
        if (value.is(Json::Kind::String) && namesFile(path) && joinPath("", value.text) == before)
            text = withValue(text, path, after);
    });
    // A pass without a name goes by its file's, and views and checks may use that.
    visitAll(json_, {}, [&](const JsonPath& mention, const Json& name) {
        const PassInfo* pass = findNamed(session_.lesson().passes, name.text);
        if (!pass || !isOneOf(keyOf(mention), {"after", "pass"}) ||
            fileNameOf(pass->where.file) != fileNameOf(before))
            return;
        visitAll(json_, {}, [&](const JsonPath& path, const Json& entry) {
            if (entry.is(Json::Kind::Object) && entry.where == pass->entry)
                text = withValue(text, below(path, {"name"}), pass->name);
        });
    });
    if (text != parsed_)
        commit(text);
}

void LessonEditor::accept(const Offer& offer) {
    if (offer.table.empty())
        return addLessonFile(session_, offer.name);
    if (!jsonAt(json(), {offer.table, offer.name}))
        commit(withValue(parsed_, {offer.table, offer.name}, Json::parse(offer.json, "")));
}

} // namespace gpulab
