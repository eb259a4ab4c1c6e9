#include "lesson/new_lesson.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/platform/file_system.h"
#include "lesson/workspace.h"
#include "lesson/write_lesson.h"

#include <span>

namespace gpulab {
namespace {

constexpr const char* schemaName = "lesson.schema.json";

struct NewFile {
    std::string name;
    std::string source; ///< The file to copy, or "" to write `text`.
    std::string text;
};

/// A copy travels with the lesson, so that editors find it on any machine.
NewFile schemaCopy() {
    return {schemaName, shippedPath(joinPath("docs", schemaName))};
}

Names create(const std::string& folder, const std::vector<NewFile>& files) {
    if (folder.empty())
        failInput({}, "the lesson needs a folder's name");
    refuseShipped(folder);
    if (isTaken(folder) && !isFolder(folder))
        failInput({folder}, "this is a file, and a lesson needs a folder; choose another name");
    for (const NewFile& file : files)
        if (isTaken(fileInAnyCase(folder, file.name)))
            failInput({fileInAnyCase(folder, file.name)},
                      "this file exists already, so nothing was written; choose another folder");

    Names made;
    try {
        for (const NewFile& file : files) {
            const std::string path = absolutePath(joinPath(folder, file.name));
            Names missing;
            for (std::string part = path; !isTaken(part) && part != rootOf(part); part = folderOf(part))
                missing.push_back(part);
            made.insert(made.end(), missing.rbegin(), missing.rend());
            makeFolders(folderOf(path));
            writeFile(path, file.source.empty() ? file.text : readFile(file.source));
        }
    } catch (const Error&) {
        for (auto path = made.rbegin(); path != made.rend(); ++path)
            platform::removeEntry(*path);
        throw;
    }
    return namesOf(files);
}

bool isBelow(const std::string& path, const std::string& folder) {
    return !relativePath(absolutePath(path), absolutePath(folder)).starts_with("../");
}

/// The deepest folder that holds them all. Below it they keep their places, so that `#include` needs no edit.
std::string commonFolder(const Names& files) {
    std::string folder = folderOf(absolutePath(files[0]));
    for (const std::string& file : files)
        while (!isBelow(file, folder))
            folder = folderOf(folder);
    return folder;
}

/// Returns the name of the data file's copy.
std::string addInput(const std::string& path, std::vector<NewFile>& files) {
    if (const auto same = std::ranges::find(files, path, &NewFile::source); same != files.end())
        return same->name;
    std::string name = fileNameOf(path);
    for (int number = 2; findNamed(files, name); ++number)
        name = fmt::format("{}-{}", number, fileNameOf(path));
    files.push_back({name, path});
    return name;
}

std::string titleOf(const std::string& folder) {
    std::string path = absolutePath(folder);
    if (path.ends_with('/'))
        path.pop_back();
    std::string title = replaceAll(replaceAll(fileNameOf(path), "-", " "), "_", " ");
    if (!title.empty() && title[0] >= 'a' && title[0] <= 'z')
        title[0] += 'A' - 'a';
    return title;
}

} // namespace

Names newLesson(const std::string& folder, const std::string& templateName) {
    if (!findNamed(lessonTemplates, templateName))
        failInput({}, fmt::format("there is no template '{}'; the templates are {}", templateName,
                                  join(namesOf(lessonTemplates), ", ")));
    const std::string source = shippedPath("assets/templates/" + templateName);
    if (!isFile(joinPath(source, "lesson.json")))
        failInput({source}, "this template is missing from gpulab's own files");
    std::vector<NewFile> files;
    for (const std::string& name : listFilesBelow(source))
        files.push_back({name, joinPath(source, name)});
    files.push_back(schemaCopy());
    return create(folder, files);
}

Names saveAsLesson(const std::string& folder, const LessonDraft& draft) {
    const auto includeFolderOf = [&](const std::string& file) {
        return std::ranges::find_if(draft.includeFolders, [&](const std::string& each) {
            return isBelow(file, each) && !isBelow(draft.files[0], each);
        });
    };
    Names own{draft.files[0]};
    for (const std::string& file : draft.files)
        if (!isShipped(file) && includeFolderOf(file) == draft.includeFolders.end())
            own.push_back(file);
    const std::string root = commonFolder(own);
    const auto nameOf = [&](const std::string& file) {
        if (contains(own, file))
            return relativePath(absolutePath(file), root);
        // What `-I` found goes beside the kernel, where it is found without.
        const auto from = includeFolderOf(file);
        const std::string inside = from == draft.includeFolders.end()
                                       ? fileNameOf(file)
                                       : relativePath(absolutePath(file), absolutePath(*from));
        return relativePath(joinPath(folderOf(absolutePath(own[0])), inside), root);
    };
    std::vector<NewFile> copies;
    for (const std::string& file : draft.files)
        if ((contains(own, file) || !isBelow(file, shippedPath("shaders/include"))) &&
            !findNamed(copies, nameOf(file)))
            copies.push_back(
                draft.unsaved.contains(file)
                    ? NewFile{nameOf(file), "", encodeText(draft.unsaved.at(file), styleOf(file))}
                    : NewFile{nameOf(file), file});

    const std::string title = titleOf(folder);
    Json lesson = Json::object().set("$schema", schemaName).set("format", lessonFormat);
    lesson.set("title", title).set("text", "README.md");
    for (Json& part : Json::parse(draft.json, own[0]).items) {
        for (Json& entry : part.items)
            for (Json& key : entry.items)
                if (part.name == "resources" && key.name == "file")
                    for (Json& file : key.items.empty() ? std::span(&key, 1) : std::span(key.items))
                        file.text = addInput(file.text, copies);
                else if (part.name == "passes" &&
                         isOneOf(key.name, {"compute", "fragment", "graph", "common"}))
                    key.text = nameOf(key.text);
        lesson.set(part.name, part);
    }
    const std::string text =
        draft.text.empty()
            ? fmt::format("Say here what `{}` does, and what a learner should try.\n", copies[0].name)
            : draft.text;
    copies.push_back({"README.md", "", fmt::format("# {}\n\n{}", title, text)});
    copies.push_back({"lesson.json", "", lessonText(lesson)});
    copies.push_back(schemaCopy());
    return create(folder, copies);
}

} // namespace gpulab
