#include "lesson/permissions.h"

#include "base/paths.h"
#include "base/stored_file.h"

namespace gpulab {
namespace {

constexpr int permissionsFormat = 1;

StoredFile permissionsFile() {
    return {userConfigPath("allowed.json"), permissionsFormat, [](const Json& json) {
                if (const Json* lessons = json.find("lessons"))
                    for (const Json& lesson : lessons->members())
                        for (const Json& folder : lesson.list())
                            folder.string();
            }};
}

Names foldersIn(const Json& stored, const std::string& lessonFolder) {
    Names folders;
    if (const Json* lessons = stored.find("lessons"))
        if (const Json* own = lessons->find(realPath(lessonFolder)))
            for (const Json& folder : own->list())
                if (!rootOf(folder.text).empty())
                    folders.push_back(folder.text);
    return folders;
}

} // namespace

Names rememberedFolders(const std::string& lessonFolder, Diagnostics& notices) {
    return foldersIn(permissionsFile().read(notices), lessonFolder);
}

void rememberFolder(const std::string& lessonFolder, const std::string& folder, Diagnostics& notices) {
    permissionsFile().update(
        [&](Json& stored) {
            Names folders = foldersIn(stored, lessonFolder);
            if (!contains(folders, folder))
                folders.push_back(folder);
            objectAt(stored, "lessons").set(realPath(lessonFolder), Json::arrayOf(folders));
        },
        notices);
}

} // namespace gpulab
