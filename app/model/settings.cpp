#include "model/settings.h"

#include "base/stored_file.h"

#include <cmath>

namespace gpulab {
namespace {

constexpr int settingsFormat = 1;
constexpr std::size_t recentLimit = 10;

constexpr std::pair<const char*, float Settings::*> shares[] = {
    {"lesson", &Settings::lessonShare},
    {"editor", &Settings::editorShare},
    {"text", &Settings::textShare},
    {"code", &Settings::codeShare},
    {"views", &Settings::viewsShare},
    {"glsl", &Settings::glslShare},
    {"graph_left", &Settings::graphLeftShare},
    {"graph_lesson", &Settings::graphLessonShare},
    {"graph_code", &Settings::graphCodeShare},
    {"graph_views", &Settings::graphViewsShare},
    {"bare_graph_left", &Settings::bareGraphLeftShare},
    {"bare_graph_views", &Settings::bareGraphViewsShare},
    {"records", &Settings::recordsShare},
    {"presenter_lesson", &Settings::presenterLessonShare},
    {"presenter_editor", &Settings::presenterEditorShare},
    {"presenter_views", &Settings::presenterViewsShare}};

Names namesAt(const Json& json, const char* key, const Names& fallback) {
    const Json* list = json.find(key);
    if (!list)
        return fallback;
    Names names;
    for (const Json& name : list->list())
        names.push_back(name.string());
    return names;
}

Settings parse(const Json& json) {
    Settings settings;
    settings.dark = json.stringAt("theme", "dark") != "light";
    settings.zoom = std::clamp(json.numberAt("zoom", 1), 0.5, 4.0);
    settings.window = {
        static_cast<int>(std::clamp<double>(json.numberAt("width", settings.window[0]), 640, 16384)),
        static_cast<int>(std::clamp<double>(json.numberAt("height", settings.window[1]), 400, 16384))};
    if (const Json* layout = json.find("layout"))
        for (const auto& [key, share] : shares)
            settings.*share =
                static_cast<float>(std::clamp(layout->numberAt(key, settings.*share), 0.05, 0.95));
    settings.presenterZoom = std::clamp(json.numberAt("presenter_zoom", settings.presenterZoom), 0.5, 4.0);
    settings.presenterPanes = namesAt(json, "presenter_panes", settings.presenterPanes);
    settings.card = json.stringAt("card", settings.card);
    settings.course = json.stringAt("course");
    settings.recent = namesAt(json, "recent", {});
    return settings;
}

StoredFile storedAt(const std::string& file) {
    return {file, settingsFormat, parse};
}

Json toJson(const Settings& settings) {
    Json layout = Json::object();
    for (const auto& [key, share] : shares)
        layout.set(key, std::round(settings.*share * 1000.0) / 1000);
    Json json = Json::object().set("theme", settings.dark ? "dark" : "light");
    json.set("zoom", settings.zoom).set("width", settings.window[0]).set("height", settings.window[1]);
    json.set("course", settings.course)
        .set("card", settings.card)
        .set("presenter_zoom", settings.presenterZoom);
    json.set("presenter_panes", Json::arrayOf(settings.presenterPanes));
    return json.set("layout", layout).set("recent", Json::arrayOf(settings.recent));
}

void mergeChanges(Json& stored, const Json& before, const Json& after) {
    for (const Json& value : after.members()) {
        const Json& old = before.require(value.name);
        if (value.is(Json::Kind::Object))
            mergeChanges(objectAt(stored, value.name), old, value);
        else if (!stored.find(value.name) || value.dump() != old.dump())
            stored.set(value.name, value);
    }
}

/// What was opened since: all but the end of the list, which is still in its old order.
Names newlyOpened(const Names& before, Names after) {
    for (auto old = before.rbegin(); old != before.rend() && !after.empty(); ++old)
        if (*old == after.back())
            after.pop_back();
    return after;
}

} // namespace

void Settings::addRecent(std::string path) {
    std::erase(recent, path);
    recent.insert(recent.begin(), std::move(path));
    recent.resize(std::min(recent.size(), recentLimit));
}

Settings loadSettings(const std::string& file, std::string& notice) {
    Diagnostics notices;
    Settings settings = parse(storedAt(file).read(notices));
    settings.asLoaded = toJson(settings).dump();
    if (!notices.empty())
        notice = notices[0].message;
    return settings;
}

void saveSettings(const Settings& settings, const std::string& file) {
    const Json before = settings.asLoaded.empty() ? toJson(Settings{}) : Json::parse(settings.asLoaded, file);
    const Names opened = newlyOpened(parse(before).recent, settings.recent);
    Diagnostics unheard;
    storedAt(file).update(
        [&](Json& stored) {
            Settings merged = settings;
            merged.recent = namesAt(stored, "recent", settings.recent);
            for (auto path = opened.rbegin(); path != opened.rend(); ++path)
                merged.addRecent(*path);
            mergeChanges(stored, before, toJson(merged));
            stored.set("recent", Json::arrayOf(merged.recent));
        },
        unheard);
}

} // namespace gpulab
