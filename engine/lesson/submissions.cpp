#include "lesson/submissions.h"

#include "base/files.h"
#include "base/json.h"
#include "base/spelling.h"
#include "lesson/catalog.h"

#include <fmt/format.h>

namespace gpulab {
namespace {

bool isJudgesFile(const std::string& name) {
    return name.starts_with("solution/") || name.starts_with("expected/");
}

bool isHidden(const std::string& name) {
    return name.starts_with('.') || name.find("/.") != std::string::npos || name.starts_with("__MACOSX");
}

/// The files that a learner may have changed.
Names codeFilesOf(const std::string& folder) {
    Names names = listFilesBelow(folder);
    std::erase_if(names, [](const std::string& name) {
        return isJudgesFile(name) || isHidden(name) || !isCodeFile(name);
    });
    return names;
}

/// As `scale (1).comp` or `scale.comp.txt`. The starter in its place would cost the student the marks.
void refuseMisnamed(const std::string& folder, const std::string& missing, const std::string& original) {
    const std::string stem = toLower(fileNameOf(missing.substr(0, missing.rfind('.'))));
    for (const std::string& name : listFilesBelow(folder))
        if (const std::string own = toLower(fileNameOf(name));
            !isHidden(name) && !isJudgesFile(name) && !isFile(joinPath(original, name)) &&
            own.find(stem) != std::string::npos && own.find(extensionOf(missing)) != std::string::npos)
            failInput({folder},
                      fmt::format("there is no '{}', but there is '{}'; rename that if it is the work",
                                  missing, name));
}

/// What judges a copy of a lesson, by a name for each part.
struct Judge {
    std::string path;
    std::string title;
    std::string tasks;
    std::map<std::string, std::uint64_t> parts;
};

Judge judgeOf(const std::string& path) {
    const std::string file = locateLesson(findHandedIn(path, "").path);
    const Json json = Json::parse(readText(file).text, file);
    Judge judge{path, json.stringAt("title")};
    for (const Json& task : json.require("tasks").list()) {
        judge.tasks += task.stringAt("id") + '\n' + task.stringAt("title") + '\n';
        judge.parts[fmt::format("the check of task '{}'", task.stringAt("id"))] =
            stableHash(fmt::format("{} {}", task.numberAt("points", 1), task.require("check").dump()));
    }
    for (const std::string& name : listFilesBelow(folderOf(file))) {
        const std::string each = joinPath(folderOf(file), name);
        if (isJudgesFile(name) && !isHidden(name))
            judge.parts[name] = stableHash(
                isCodeFile(name) || extensionOf(name) == ".json" ? readText(each).text : readFile(each));
    }
    return judge;
}

} // namespace

HandedIn findHandedIn(const std::string& path, const std::string& original) {
    if (!isFolder(path) || namesShippedLesson(path))
        return {path};
    const Names wanted = original.empty() ? Names{"lesson.json"} : codeFilesOf(folderOf(original));
    const auto holds = [](const std::string& folder, const std::string& name) {
        return std::ranges::any_of(filesInAnyCase(joinPath(folder, name)), isFile);
    };
    const auto holdsWork = [&](const std::string& folder) {
        return std::ranges::any_of(wanted, [&](const std::string& name) { return holds(folder, name); });
    };
    // The work may lie beside an untouched copy of the lesson.
    const auto isUntouched = [&](const std::string& folder) {
        return !original.empty() && std::ranges::all_of(wanted, [&](const std::string& name) {
            const std::string file = joinPath(folder, name);
            return isFile(file) ? readFile(file) == readFile(joinPath(folderOf(original), name))
                                : !holds(folder, name);
        });
    };
    Names found;
    if (!holdsWork(path) || isUntouched(path)) {
        for (const std::string& name : listFolder(path))
            if (const std::string inner = joinPath(path, name);
                !isHidden(name) && name != "solution" && leadsInto(inner, path) && holdsWork(inner))
                found.push_back(inner);
    }
    if (found.empty() && holdsWork(path))
        found = {path};
    if (found.size() > 1)
        failInput({path}, fmt::format("the work could be in '{}'; leave only one", join(found, "' or '")));
    if (found.empty())
        failInput({path}, original.empty()
                              ? "the folder has no lesson.json; name the original with --lesson"
                              : "the folder has none of the lesson's kernels: " + join(wanted, ", "));
    HandedIn work{found[0]};
    for (const std::string& name : original.empty() ? Names{} : wanted)
        if (!holds(work.path, name)) {
            refuseMisnamed(work.path, name, folderOf(original));
            work.missing[joinPath(work.path, name)] = readText(joinPath(folderOf(original), name)).text;
        }
    return work;
}

void refuseDifferingCopies(const Names& paths) {
    std::vector<Judge> firsts;
    for (const std::string& path : paths) {
        Judge judge;
        try {
            judge = judgeOf(path);
        } catch (const Error&) {
            continue; // Its own check says what is wrong with it.
        }
        const auto first = std::ranges::find_if(firsts, [&](const Judge& other) {
            return (!other.title.empty() && other.title == judge.title) || other.tasks == judge.tasks;
        });
        if (first == firsts.end()) {
            firsts.push_back(judge);
            continue;
        }
        std::vector<std::pair<std::string, std::uint64_t>> differing;
        std::ranges::set_symmetric_difference(first->parts, judge.parts, std::back_inserter(differing));
        if (!differing.empty())
            failInput({path},
                      fmt::format("this and '{}' are copies of one lesson, but differ in {}, so their "
                                  "marks would not compare. Name the original with --lesson",
                                  first->path, differing[0].first));
    }
}

} // namespace gpulab
