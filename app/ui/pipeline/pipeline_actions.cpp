#include "base/files.h"
#include "editor/lesson_schema.h"
#include "formats/data_file.h"
#include "model/lesson_folder.h"
#include "ui/pipeline/pipeline_panel.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

/// The keys that a new entry is asked for, and their first values.
struct Recipe {
    const char* table;
    const char* label;
    std::vector<LessonEditor::Setting> settings;
};

std::vector<Recipe> recipesFor(const LessonInfo& lesson, const Document* current) {
    const auto first = std::ranges::find(lesson.resources, true, &ResourceInfo::isTexture);
    const std::string texture = first == lesson.resources.end() ? "" : first->name;
    const std::string last = lesson.resources.empty() ? "" : lesson.resources.back().name;
    const std::string threads = !texture.empty() ? fmt::format("{0}.width, {0}.height", texture)
                                : last.empty()   ? "1024"
                                                 : last + ".count";
    const std::string file =
        current && extensionOf(current->path()) != ".json" ? fileNameOf(current->path()) : "";
    return {
        {"passes", "a compute pass", {{"compute", "kernel.comp"}, {"threads", threads}}},
        {"passes", "a full-screen pass", {{"fragment", "shade.frag"}, {"target", texture}}},
        {"passes",
         "a draw pass",
         {{"vertex", "draw.vert"},
          {"fragment", "draw.frag"},
          {"target", texture},
          {"draw.mode", "triangles"},
          {"draw.count", "3"}}},
        {"passes", "a work graph pass", {{"graph", "graph.hlsl"}}},
        {"passes", "a clear pass", {{"clear", last}}},
        {"passes", "a copy pass", {{"copy", ""}, {"to", last}}},
        {"passes", "a swap pass", {{"swap", ""}}},
        {"resources",
         "a texture",
         {{"name", ""}, {"texture", "rgba8"}, {"size", texture.empty() ? "512, 512" : threads}}},
        {"resources",
         "a buffer",
         {{"name", ""}, {"buffer", "float"}, {"count", "1024"}, {"fill", ""}, {"persist", ""}}},
        {"params", "a param", {{"name", ""}, {"type", "float"}, {"value", "1"}, {"min", ""}, {"max", ""}}},
        {"views", "a view", {{"resource", last}, {"as", ""}}},
        {"tasks",
         "a task",
         {{"id", ""}, {"title", ""}, {"goal", ""}, {"place.file", file}, {"check.compare", last}}}};
}

std::string helpFor(const JsonPath& entry, const std::string& key) {
    const JsonPath path = below(entry, split(key, '.'));
    const std::string words = join(namesOf(schemaWords(path)), ", ");
    return schemaHelp(path) + (words.empty() || words.size() > 120 ? "" : " (" + words + ")");
}

} // namespace

void PipelinePanel::select(JsonPath entry) {
    selected_ = std::move(entry);
    shown = true;
}

void PipelinePanel::askForKey(Shell& shell, const std::string& key) {
    const bool isWhole = !key.empty() && key.back() != '.';
    shell.prompt = {
        "Set a key of " + pipeline_.nameOf(selected_),
        "Set",
        {{"value", "",
          isWhole ? helpFor(selected_, key) : "A list needs only its commas. Empty removes the key."}},
        [this, key, isWhole, entry = selected_](const Names& texts) {
            pipeline_.set(entry, {isWhole ? key : key + texts[0], texts.back()});
        }};
    if (isWhole)
        shell.prompt->fields[0].label = key;
    else
        shell.prompt->fields.insert(shell.prompt->fields.begin(),
                                    {key + "key", "",
                                     key.empty() ? "Such as when, or set.radius for one inside another."
                                                 : helpFor(selected_, key.substr(0, key.size() - 1))});
}

std::vector<Action> PipelinePanel::addActions(Shell& shell, const std::string& table) {
    std::vector<Action> actions;
    for (const Recipe& recipe : recipesFor(session_.lesson(), session_.documents.current())) {
        const auto add = [this, recipe](const Names& texts) {
            std::vector<LessonEditor::Setting> settings = recipe.settings;
            for (std::size_t i = 0; i < texts.size(); ++i)
                settings[i].second = texts[i];
            select(pipeline_.add(recipe.table, settings));
        };
        const auto ask = [&shell, recipe, add] {
            shell.prompt = {fmt::format("Add {}", recipe.label), "Add", {}, add};
            for (const auto& [key, text] : recipe.settings)
                shell.prompt->fields.push_back(
                    {key, text,
                     helpFor({recipe.table, isOneOf(recipe.table, {"params", "resources"}) ? "any" : "0"},
                             key)});
        };
        if (table.empty() || table == recipe.table)
            actions.push_back({fmt::format("Add {}…", recipe.label), {}, ask});
    }
    const auto addData = [this](const std::string& path) {
        const std::string file = importLessonFile(session_, path);
        const std::string stem = plainName(fileNameOf(file.substr(0, file.rfind('.'))));
        const LessonEditor::Setting kind = isImageFile(file)
                                               ? LessonEditor::Setting{"texture", textureFormatFor(path)}
                                               : LessonEditor::Setting{"buffer", "float"};
        select(pipeline_.add(
            "resources", {{"name", isIdentifier(stem) ? stem : "data"}, kind, {"file", jsonString(file)}}));
    };
    if (table.empty() || table == "resources")
        actions.push_back({"Add a picture or a data file…", {}, [&shell, addData] {
                               shell.fileQuestion = {
                                   "Add a picture or a data file", "Add", "", false, isDataFile, addData};
                           }});
    return actions;
}

std::vector<Action> PipelinePanel::entryActions(Shell& shell) {
    const bool any = shown && !selected_.empty();
    // An undo, or typing, may have taken the entry away.
    const auto checked = [this](const std::function<void()>& run) {
        return [this, run] { jsonAt(pipeline_.json(), selected_) ? run() : selected_.clear(); };
    };
    const auto rename = [this, &shell] {
        shell.prompt = {
            "Rename", "Rename", {{"name", pipeline_.nameOf(selected_)}}, [this](const Names& texts) {
                select(pipeline_.rename(selected_, std::string(trim(texts[0]))));
            }};
    };
    return {{"Rename the selected…", {}, checked(rename), any && selected_[0] != "views"},
            {"Move the selected up", {}, checked([this] { select(pipeline_.move(selected_, false)); }), any},
            {"Move the selected down", {}, checked([this] { select(pipeline_.move(selected_, true)); }), any},
            {"Remove the selected",
             {},
             checked([this] { pipeline_.remove(std::exchange(selected_, {})); }),
             any}};
}

std::vector<Action> PipelinePanel::fileActions(Shell& shell) {
    const Document* document = session_.documents.current();
    const std::string path = document ? document->path() : "";
    const auto add = [this, &shell] {
        shell.prompt = {"Add a file to the lesson",
                        "Add",
                        {{"name", "", "Such as blur.comp or common.glsl."}},
                        [this](const Names& texts) { addLessonFile(session_, texts[0]); }};
    };
    const std::string name = path.empty() ? "" : relativePath(path, folderOf(session_.request.path));
    const auto rename = [this, &shell, path, name] {
        shell.prompt = {
            "Rename " + fileNameOf(path),
            "Rename",
            {{"name", name.starts_with("solution/") ? name.substr(name.find('/') + 1) : name,
              "lesson.json follows, and is saved. An #include does not."}},
            [this, path](const Names& texts) { renameLessonFile(session_, pipeline_, path, texts[0]); }};
    };
    const auto remove = [this, &shell, path, name] {
        shell.prompt = {"Delete " + name + "?", "Delete", {}, [this, &shell, path](const Names&) {
                            shell.notify("A copy is in " + deleteLessonFile(session_, path));
                        }};
    };
    return {{"Add a file…", {}, add},
            {"Rename this file…", {}, rename, !path.empty()},
            {"Delete this file…", {}, remove, !path.empty()}};
}

Menu PipelinePanel::menu(Shell& shell) {
    const std::vector<Offer>& offers = session_.problems.offers;
    Menu menu{"Pipeline",
              {toggle("Show the pipeline", withCtrl('K'), &shown),
               {offers.empty() ? "Apply the fix" : offers[0].label, withCtrl('.'),
                [this, &offers] { pipeline_.accept(offers[0]); }, !offers.empty()},
               {},
               submenu("Add", addActions(shell, "")),
               {"Set a key of the selected…",
                {},
                [this, &shell] { askForKey(shell, ""); },
                shown && !selected_.empty()}}};
    std::ranges::move(entryActions(shell), std::back_inserter(menu.actions));
    menu.actions.insert(menu.actions.end(), {{"Undo in the pipeline", {}, [this] { pipeline_.undo(); }},
                                             {"Redo in the pipeline", {}, [this] { pipeline_.undo(true); }},
                                             {}});
    std::ranges::move(fileActions(shell), std::back_inserter(menu.actions));
    const bool editable = pipeline_.canEdit();
    for (Action& action : menu.actions)
        action.enabled &= editable;
    return menu;
}

} // namespace gpulab
