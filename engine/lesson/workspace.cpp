#include "lesson/workspace.h"

#include "base/files.h"
#include "base/json.h"
#include "base/paths.h"

namespace gpulab {
namespace {

constexpr int manifestFormat = 1;

std::string hashOf(const std::string& bytes) {
    return fmt::format("{:016x}", stableHash(bytes));
}

/// The hash that each file had when we copied it. Without a readable record, every file counts as edited.
Json readCopied(const std::string& manifest) {
    try {
        const Json json = Json::parse(readText(manifest).text, manifest);
        if (json.numberAt("format") == manifestFormat && json.require("copied").is(Json::Kind::Object))
            return json.require("copied");
    } catch (const Error&) {
    }
    return Json::object();
}

} // namespace

void syncWorkspace(const std::string& original, const std::string& copy) {
    const std::string manifest = joinPath(copy, ".workspace.json");
    Json copied = readCopied(manifest);
    bool changed = false;
    for (const std::string& name : listFilesBelow(original)) {
        const std::string bytes = readFile(joinPath(original, name));
        const std::string target = joinPath(copy, name);
        const Json* record = copied.find(name);
        if (isFile(target) &&
            (!record || record->text == hashOf(bytes) || record->text != hashOf(readFile(target))))
            continue;
        makeFolders(folderOf(target));
        writeFile(target, bytes);
        copied.set(name, hashOf(bytes));
        changed = true;
    }
    if (changed)
        writeFile(manifest, Json::object().set("format", manifestFormat).set("copied", copied).dump());
}

std::string openWorkspace(const std::string& lessonName) {
    std::string copy = userDataPath("workspace/" + lessonName);
    syncWorkspace(shippedPath("lessons/" + lessonName), copy);
    return copy;
}

} // namespace gpulab
