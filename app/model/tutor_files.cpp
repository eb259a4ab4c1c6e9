#include "model/tutor.h"

namespace gpulab {
namespace {

/// A place is marked by code that stays, so the task's own `TODO 3` may lie some way below it.
int movedToTodo(int line, const std::string& text, std::size_t number) {
    const std::string todo = fmt::format("TODO {}", number);
    const Names lines = split(text, '\n');
    int nearest = 0;
    for (int row = 1; row <= static_cast<int>(lines.size()); ++row) {
        const std::size_t at = lines[row - 1].find(todo);
        if (at != std::string::npos && !isDigit(lines[row - 1][at + todo.size()]) &&
            (nearest == 0 || std::abs(row - line) < std::abs(nearest - line)))
            nearest = row;
    }
    return std::max(line, nearest);
}

} // namespace

std::string Tutor::learnersFile(const std::string& path) const {
    const std::string inside = relativePath(path, joinPath(folder(), "solution"));
    return inside.starts_with("..") ? path : joinPath(folder(), inside);
}

std::string Tutor::solutionFile(const std::string& path) const {
    const std::string inside = relativePath(learnersFile(path), folder());
    return inside.starts_with("..") ? "" : joinPath(folder(), "solution/" + inside);
}

std::string Tutor::shownFile(const std::string& path) const {
    return session_.request.solution && isFile(solutionFile(path)) ? solutionFile(path) : learnersFile(path);
}

std::optional<std::string> Tutor::textOf(const std::string& path) const {
    if (const Document* document = session_.documents.find(path))
        return document->text();
    try {
        boundaryOf(session_.request).require(path);
        return readText(path).text;
    } catch (const Error&) {
        return std::nullopt;
    }
}

Location Tutor::locationOf(std::size_t task) const {
    const TaskInfo& info = tasks()[task];
    if (info.place.file.empty())
        return {};
    Location where{shownFile(info.place.file), info.place.line};
    if (info.find.empty())
        return where;
    const auto lineIn = [&](const std::string& file) {
        return lineWith(textOf(file).value_or(""), info.find);
    };
    where.line = lineIn(where.file);
    // Without its mark, the task is probably still near where it began.
    if (const std::string own = learnersFile(where.file); where.line == 0)
        where.line = lineIn(original_.empty() ? own : joinPath(original_, relativePath(own, folder())));
    if (where.line > 0)
        where.line = movedToTodo(where.line, textOf(where.file).value_or(""), task + 1);
    return where;
}

LessonLink Tutor::resolve(const std::string& link) const {
    const LessonInfo& lesson = session_.lesson();
    LinkScope scope{folder(), lesson.textFolder, lesson.params, namesOf(lesson.resources),
                    namesOf(lesson.passes)};
    for (const TaskInfo& task : tasks())
        scope.tasks.push_back(task.id);
    // A link into the solution stays there.
    const auto shown = [&](const std::string& path) {
        return path == learnersFile(path) ? shownFile(path) : path;
    };
    scope.read = [&](const std::string& path) { return textOf(shown(path)); };
    scope.boundary = boundaryOf(session_.request);
    LessonLink resolved = resolveLink(link, scope);
    if (resolved.kind == LessonLink::Kind::Source)
        resolved.where.file = shown(resolved.where.file);
    return resolved;
}

bool Tutor::refreshHashes() {
    if (tasks().empty())
        return false;
    // A failed load names fewer files, so none is ever forgotten.
    Hashes fresh = hashes_;
    for (const std::string& file : session_.lesson().files)
        if (!relativePath(file, folder()).starts_with(".."))
            fresh.try_emplace(learnersFile(file));
    for (const TaskInfo& task : tasks())
        if (!task.place.file.empty())
            fresh.try_emplace(learnersFile(task.place.file));
    bool edited = false;
    for (auto& [file, hash] : fresh) {
        hash = stableHash(textOf(file).value_or(""));
        edited |= hashes_.contains(file) && hashes_.at(file) != hash;
    }
    hashes_ = std::move(fresh);
    return edited;
}

/// Of the file that the task is in, so that work on another leaves it passed.
std::string Tutor::fingerprint(const TaskInfo& task, const Hashes& files) const {
    const std::string own = task.place.file.empty() ? "" : learnersFile(task.place.file);
    std::string all;
    for (const auto& [file, hash] : files)
        if (own.empty() || file == own)
            all += fmt::format("{:x} ", hash);
    return fmt::format("{:016x}", stableHash(all));
}

} // namespace gpulab
