#include "ui/navigator.h"

#include "base/paths.h"
#include "lesson/permissions.h"
#include "lesson/workspace.h"
#include "runtime/shadertoy/toy.h"

namespace gpulab {
namespace {

/// The tabs of a Shadertoy export can only be edited as files, so it opens as a lesson among the user's own.
/// The same export leads to the same lesson, with its edits.
std::string unpacked(const std::string& file, Diagnostics& notices) {
    const std::optional<LessonDraft> draft = draftOfToyExport(file, notices);
    if (!draft)
        return file;
    const std::string name = fileNameOf(file);
    const std::string folder = userDataPath(
        fmt::format("imports/{:016x}/{}", stableHash(readFile(file)), name.substr(0, name.rfind('.'))));
    if (!isFile(joinPath(folder, "lesson.json")))
        saveAsLesson(folder, *draft);
    notices.push_back({Severity::Note, {}, "Edits to this shader are kept in " + shortPath(folder)});
    return joinPath(folder, "lesson.json");
}

} // namespace

Navigator::Navigator(LaunchOptions options, bool usesWorkspace, Shell& shell, Settings& settings)
    : course(shippedLessons(), shell.progress), autosave(usesWorkspace), options_(std::move(options)),
      device_(options_.device), usesWorkspace_(usesWorkspace), shell_(shell), settings_(settings) {
    if (!options_.card && !shell.attempt([&] { options_.card = sim::loadCard(settings.card); }))
        options_.card = sim::loadCard(sim::defaultCardName);
    if (usesWorkspace_ && hasOwnCourse() && !isCourseFolder(options_.load.path))
        shell.attempt([&] { openCourse(std::string(settings.course)); });
    if (isCourseFolder(options_.load.path))
        openCourse(options_.load.path);
    else if (!options_.load.path.empty())
        open(options_);
    else if (const std::string last = autosave.interruptedLesson(); !last.empty())
        shell.attempt([&] { open({.load = {last}}); });
}

void Navigator::openCourse(const std::string& folder) {
    const bool own = !folder.empty() && !isShipped(folder);
    course = {own ? courseLessons(realPath(folder)) : shippedLessons(), shell_.progress};
    settings_.course = own ? realPath(folder) : "";
    if (own)
        course.title = fileNameOf(settings_.course);
    shell_.theme.needGlyphs(course.title);
    if (lesson)
        findInCourse();
    showsGallery = lesson != nullptr;
}

void Navigator::rememberPlace() {
    if (!lesson || !usesWorkspace_ || session()->loads() == 0)
        return;
    const std::string& path = session()->request.path;
    LastPlace place{session()->request.params};
    // A value from the command line is for that run alone.
    for (const auto& [name, value] : options_.load.params)
        if (place.params.contains(name) && place.params[name] == value)
            place.params.erase(name);
    if (Document* document = session()->documents.current())
        place.where = {relativePath(lesson->tutor.learnersFile(document->path()), folderOf(path)),
                       document->editor().line(), document->editor().column()};
    shell_.progress.setPlace(path, place);
}

bool Navigator::openPending() {
    const std::optional<std::string> path = std::exchange(pendingOpen, std::nullopt);
    return path && shell_.attempt([&] { open({.load = {*path}}); });
}

bool Navigator::poll() {
    const bool news = lesson && lesson->poll(shell_);
    if (lesson)
        autosave.poll(lesson->session.documents);
    addUnique(shell_.notices, autosave.takeNotices());
    return news;
}

void Navigator::open(LaunchOptions options) {
    rememberPlace();
    if (extensionOf(options.load.path) == ".zip")
        options.load.path = unpackLesson(options.load.path, userDataPath("imports"));
    options.load.path = unpacked(autosave.locate(options.load.path), shell_.notices);
    options.load.strict = !usesWorkspace_;
    // The command line's folders hold for every lesson that this window opens.
    options.load.allowed = options_.load.allowed;
    if (usesWorkspace_)
        for (const std::string& folder : rememberedFolders(folderOf(options.load.path), shell_.notices))
            options.load.allowed.push_back(folder);
    options.held = autosave.wasInterrupted(options.load.path);
    options.device = device_;
    options.card = options_.card;
    options.hangSeconds = options_.hangSeconds;
    options.sanitizesEdits = options_.sanitizesEdits;
    options.previews = options_.previews && !options.held && !usesVirtualGpu();
    if (usesWorkspace_)
        options.load.loopLimit = {};
    const LastPlace place = shell_.progress.of(options.load.path).place;
    options.load.params.insert(place.params.begin(), place.params.end());
    lesson = std::make_unique<OpenLesson>(options, shell_.progress);
    if (options.task.empty() && !options.held && !place.where.file.empty())
        lesson->resumeAt = {joinPath(folderOf(options.load.path), place.where.file), place.where.line,
                            place.where.column};
    autosave.opened(options.load.path, session()->documents);
    findInCourse();
    settings_.addRecent(lesson->inCourse ? course.lessons()[*lesson->inCourse].name : options.load.path);
    shell_.pictures.clear();
    shell_.picking = false;
    shell_.marked.reset();
    shell_.maximised = PaneId::None;
    showsGallery = false;
    shell_.focusEditor = true;
}

void Navigator::findInCourse() {
    const std::string& path = session()->request.path;
    const auto original = originalOf(path);
    shell_.followingLesson.clear();
    lesson->inCourse = course.indexOf(path);
    if (fileNameOf(path) == "lesson.json" && isShipped(original ? original->folder : path))
        lesson->inCourse = course.indexOf(fileNameOf(folderOf(path)));
    if (!lesson->inCourse)
        return;
    const std::size_t index = *lesson->inCourse;
    if (index + 1 < course.lessons().size())
        shell_.followingLesson = course.lessons()[index + 1].title;
    const Names earlier = course.unfinishedPrerequisites(index);
    if (!earlier.empty() && !course.status(index).begun && !shell_.presenting && !options_.present)
        shell_.notify(fmt::format("This lesson builds on “{}”.", join(earlier, "” and “")));
}

bool Navigator::saveAll() {
    bool saved = true;
    session()->documents.update();
    for (const auto& document : session()->documents.all())
        if (document->dirty() && !shell_.attempt([&] { session()->files.save(*document); })) {
            saved = false;
            autosave.keepCopy(*document);
        }
    return saved;
}

void Navigator::useCard(const std::string& nameOrPath) {
    options_.card = sim::loadCard(nameOrPath);
    settings_.card = nameOrPath;
    if (lesson)
        lesson->profiler.card = *options_.card;
}

void Navigator::useVirtualGpu(bool on) {
    device_ = on ? virtualDeviceName : options_.device == virtualDeviceName ? "" : options_.device;
    if (lesson)
        lesson->switchDevice(shell_, device_);
}

} // namespace gpulab
