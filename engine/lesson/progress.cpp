#include "lesson/progress.h"

#include "base/files.h"
#include "base/paths.h"
#include "lesson/workspace.h"

#include <utility>

namespace gpulab {
namespace {

constexpr int progressFormat = 1;
constexpr double mostHints = 1000;

std::map<std::string, LessonProgress> parseProgress(const Json& json) {
    std::map<std::string, LessonProgress> lessons;
    const Json* all = json.find("lessons");
    if (!all)
        return lessons;
    for (const Json& entry : all->members()) {
        LessonProgress& lesson = lessons[entry.name];
        lesson.current = entry.stringAt("current");
        const auto number = [&](const char* key) {
            return static_cast<int>(std::clamp(entry.numberAt(key), 0.0, 1e9));
        };
        lesson.place.where = {entry.stringAt("file"), number("line"), number("column")};
        if (const Json* params = entry.find("params"))
            for (const Json& param : params->members())
                lesson.place.params[param.name] = param.string();
        if (const Json* tasks = entry.find("tasks"))
            for (const Json& task : tasks->members())
                lesson.tasks[task.name] = {
                    task.boolAt("passed"),
                    static_cast<int>(std::clamp(task.numberAt("hints"), 0.0, mostHints)),
                    task.stringAt("fingerprint"), task.boolAt("skipped")};
    }
    return lessons;
}

std::string findKey(const std::string& lesson) {
    if (fileNameOf(lesson) == lesson && isFile(shippedPath("lessons/" + lesson + "/lesson.json")))
        return lesson;
    const std::string file = isFolder(lesson) ? fileInAnyCase(lesson, "lesson.json") : lesson;
    if (const auto original = originalOf(file);
        original && original->file == "lesson.json" && isShipped(original->folder))
        return original->lesson;
    // As it will read back, since JSON holds only UTF-8 and a path may hold anything.
    return Json::parse(Json(joinPath(realPath(folderOf(file)), fileNameOf(file))).dump(), file).text;
}

Json& taskAt(Json& lessons, const std::string& key, const std::string& task) {
    return objectAt(objectAt(objectAt(lessons, key), "tasks"), task);
}

} // namespace

TaskProgress LessonProgress::task(const std::string& id) const {
    const auto found = tasks.find(id);
    return found == tasks.end() ? TaskProgress{} : found->second;
}

int LessonProgress::passedAmong(const Names& ids) const {
    return static_cast<int>(std::ranges::count_if(ids, [&](const auto& id) { return task(id).passed; }));
}

Progress::Progress(std::string file) : file_{std::move(file), progressFormat, parseProgress} {
    refresh();
}

std::string Progress::usersFile() {
    return userDataPath("progress.json");
}

const std::string& Progress::keyOf(const std::string& lesson) const {
    const auto [entry, isNew] = keys_.try_emplace(lesson);
    if (isNew)
        entry->second = findKey(lesson);
    return entry->second;
}

LessonProgress Progress::of(const std::string& lesson) const {
    const auto found = lessons_.find(keyOf(lesson));
    return found == lessons_.end() ? LessonProgress{} : found->second;
}

void Progress::markPassed(const std::string& lesson, const std::string& task,
                          const std::string& fingerprint) {
    change([key = keyOf(lesson), task, fingerprint](Json& lessons) {
        taskAt(lessons, key, task).set("passed", true).set("fingerprint", fingerprint);
    });
}

void Progress::markSkipped(const std::string& lesson, const std::string& task, bool skipped) {
    if (of(lesson).task(task).skipped != skipped)
        change([key = keyOf(lesson), task, skipped](Json& lessons) {
            taskAt(lessons, key, task).set("skipped", skipped);
        });
}

void Progress::revealHints(const std::string& lesson, const std::string& task, int count) {
    change([key = keyOf(lesson), task, count](Json& lessons) {
        Json& entry = taskAt(lessons, key, task);
        entry.set("hints", std::max<double>(entry.numberAt("hints"), count));
    });
}

void Progress::setCurrent(const std::string& lesson, const std::string& task) {
    change([key = keyOf(lesson), task](Json& lessons) { objectAt(lessons, key).set("current", task); });
}

void Progress::setPlace(const std::string& lesson, const LastPlace& place) {
    if (of(lesson).place == place)
        return;
    change([key = keyOf(lesson), place](Json& lessons) {
        Json params = Json::object();
        for (const auto& [name, value] : place.params)
            params.set(name, value);
        Json& entry = objectAt(lessons, key).set("params", params).set("file", place.where.file);
        entry.set("line", place.where.line).set("column", place.where.column);
    });
}

void Progress::forget(const std::string& lesson) {
    change([key = keyOf(lesson)](Json& lessons) {
        std::erase_if(lessons.items, [&](const Json& entry) { return entry.name == key; });
    });
}

void Progress::change(Change change) {
    unstored_.push_back(std::move(change));
    Diagnostics repeated;
    try {
        const auto apply = [&](Json& stored) {
            for (const Change& each : unstored_)
                each(objectAt(stored, "lessons"));
        };
        // Only the first of a run of failures is worth a notice.
        if (!file_.path.empty() && file_.update(apply, unstored_.size() == 1 ? notices_ : repeated))
            unstored_.clear();
    } catch (const Error& error) {
        if (unstored_.size() == 1)
            notices_.push_back({Severity::Warning,
                                {},
                                fmt::format("Your progress is not being stored in {}: {}",
                                            shortPath(file_.path), error.diagnostics()[0].message)});
    }
    take(file_.read(repeated));
}

void Progress::take(Json stored) {
    for (const Change& each : unstored_)
        each(objectAt(stored, "lessons"));
    lessons_ = parseProgress(stored);
}

bool Progress::refresh() {
    const platform::FileStamp stamp = platform::stampOf(file_.path);
    if (stamp == std::exchange(stamp_, stamp))
        return false;
    take(file_.read(notices_));
    return true;
}

Diagnostics Progress::takeNotices() {
    return std::exchange(notices_, {});
}

} // namespace gpulab
