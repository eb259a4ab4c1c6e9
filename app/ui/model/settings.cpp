#include "ui/model/settings.h"

#include "base/files.h"
#include "base/json.h"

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
    {"records", &Settings::recordsShare}};

Settings parse(const Json& json) {
    if (json.require("format").asNumber() != settingsFormat)
        json.require("format").fail("the settings come from another version");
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
    if (const Json* recent = json.find("recent"))
        for (const Json& path : recent->list())
            settings.recent.push_back(path.string());
    return settings;
}

} // namespace

void Settings::addRecent(std::string path) {
    std::erase(recent, path);
    recent.insert(recent.begin(), std::move(path));
    recent.resize(std::min(recent.size(), recentLimit));
}

Settings loadSettings(const std::string& file, std::string& notice) {
    if (!isFile(file))
        return {};
    try {
        return parse(Json::parse(readText(file).text, file));
    } catch (const Error& error) {
        const std::string aside = file + ".unreadable";
        std::rename(file.c_str(), aside.c_str());
        notice = fmt::format("The settings were set aside as {} ({})", aside, error.diagnostics()[0].message);
        return {};
    }
}

void saveSettings(const Settings& settings, const std::string& file) {
    Json layout = Json::object();
    for (const auto& [key, share] : shares)
        layout.set(key, std::round(settings.*share * 1000.0) / 1000);
    Json json = Json::object().set("format", settingsFormat).set("theme", settings.dark ? "dark" : "light");
    json.set("zoom", settings.zoom).set("width", settings.window[0]).set("height", settings.window[1]);
    json.set("layout", layout).set("recent", Json::arrayOf(settings.recent));
    makeFolders(folderOf(file));
    writeFile(file, json.dump() + "\n");
}

} // namespace gpulab
