#include "model/lesson_link.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/spelling.h"
#include "lesson/catalog.h"
#include "lesson/lesson.h"
#include "runtime/lesson_info.h"

#include <charconv>

namespace gpulab {
namespace {

using Kind = LessonLink::Kind;

/// A `%` without two hex digits stays, since code is full of them.
std::string decoded(std::string_view text) {
    std::string plain;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const char* digits = text.data() + i + 1;
        const bool escape = text[i] == '%' && i + 2 < text.size() &&
                            std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
        plain += escape ? static_cast<char>(byte) : text[i];
        i += escape ? 2 : 0;
    }
    return plain;
}

/// The parts before and after the first separator.
std::pair<std::string, std::string> halves(std::string_view text, char separator) {
    const std::size_t at = std::min(text.find(separator), text.size());
    return {decoded(text.substr(0, at)), decoded(text.substr(std::min(at + 1, text.size())))};
}

void require(const char* what, const std::string& name, const Names& known) {
    if (!contains(known, name))
        failInput({}, fmt::format("the lesson has no {} '{}'{}", what, name, suggestion(name, known)));
}

LessonLink sourceLink(std::string_view target, const std::string& folder, const LinkScope& scope) {
    const auto [file, mark] = halves(target, '#');
    LessonLink link{Kind::Source, {fileInProse(folder, file)}};
    scope.boundary.require(link.where.file);
    const std::optional<std::string> text = scope.read(link.where.file);
    if (!text)
        failInput({}, fmt::format("there is no text file '{}'", file));
    if (!mark.empty() && std::ranges::all_of(mark, isDigit)) {
        const double line = parseNumber(mark).value_or(0);
        if (line < 1 || line > static_cast<double>(std::ranges::count(*text, '\n') + 1))
            failInput({}, fmt::format("{} has no line {}", file, mark));
        link.where.line = static_cast<int>(line);
    } else if (!mark.empty()) {
        link.where.line = lineWith(*text, mark);
        link.find = link.where.line > 0 ? "" : mark;
    }
    return link;
}

LessonLink setLink(std::string_view target, const LinkScope& scope) {
    LessonLink link{Kind::Set};
    for (const std::string& setting : split(target, '&')) {
        const auto [name, value] = halves(setting, '=');
        if (value.empty())
            failInput({}, fmt::format("expected PARAM=VALUE, not '{}'", setting));
        require("param", name, namesOf(scope.params));
        Param trial = *findNamed(scope.params, name);
        assign(trial, value);
        link.params[name] = value;
        const char* state = trial.value[0] != 0 ? "on" : "off";
        link.settings.push_back(fmt::format("“{}” to {}", trial.label.empty() ? name : trial.label,
                                            trial.type == Param::Type::Switch ? state : value));
    }
    return link;
}

LessonLink viewLink(std::string_view target, const LinkScope& scope) {
    const auto [resource, moment] = halves(target, '@');
    require("resource", resource, scope.resources);
    Probe probe{resource, moment};
    // A pass's own name may have a colon.
    if (const std::size_t colon = moment.rfind(':');
        colon != std::string::npos && !contains(scope.passes, moment)) {
        const std::string number = moment.substr(colon + 1);
        const char* end = number.data() + number.size();
        const auto [stop, problem] = std::from_chars(number.data(), end, probe.iteration);
        if (problem != std::errc() || stop != end || probe.iteration < 0)
            failInput({}, fmt::format("expected an iteration, counted from 0, not '{}'", number));
        probe.after = moment.substr(0, colon);
    }
    if (!moment.empty())
        require("pass", probe.after, scope.passes);
    return {.kind = Kind::View, .probe = probe};
}

/// How little the user loses if a view of `shown` turns to `wanted`. 0 for another resource.
int nearness(const Probe& shown, const Probe& wanted) {
    if (shown.resource != wanted.resource)
        return 0;
    return shown == wanted ? 4 : shown.after == wanted.after ? 3 : shown.after.empty() ? 2 : 1;
}

bool isOneName(const std::string& name) {
    return fileNameOf(name) == name && !contains(name, '\0') && name != "..";
}

bool isInCourse(const std::string& name) {
    return isOneName(name) && isFile(shippedPath("lessons/" + name + "/lesson.json"));
}

/// A teacher's own lessons may lie side by side. The other one opens inside a boundary of its own.
LessonLink lessonLink(const std::string& name, const LinkScope& scope) {
    const std::string sibling = joinPath(scope.folder, "../" + name);
    if (!isOneName(name))
        scope.boundary.require(sibling);
    if (!isInCourse(name) && !isFile(fileInAnyCase(sibling, "lesson.json")))
        failInput(
            {}, fmt::format("there is no lesson '{}'{}", name, suggestion(name, namesOf(shippedLessons()))));
    return {.kind = Kind::Lesson, .name = isInCourse(name) ? name : sibling};
}

LessonLink resolveOrFail(const std::string& link, const LinkScope& scope) {
    const std::size_t colon = link.find(':');
    if (colon == std::string::npos)
        return isInCourse(link) ? lessonLink(link, scope) : sourceLink(link, scope.textFolder, scope);
    const std::string scheme = link.substr(0, colon);
    const std::string target = link.substr(colon + 1);
    if (scheme == "line")
        return sourceLink(target, scope.folder, scope);
    if (scheme == "set")
        return setLink(target, scope);
    if (scheme == "view")
        return viewLink(target, scope);
    if (scheme == "lesson")
        return lessonLink(decoded(target), scope);
    if (scheme == "task") {
        require("task", decoded(target), scope.tasks);
        return {.kind = Kind::Task, .name = decoded(target)};
    }
    if (!target.starts_with("//") && scheme != "mailto")
        failInput({}, fmt::format("'{}' is no kind of link{}", scheme,
                                  suggestion(scheme, {"line", "set", "view", "task", "lesson"})));
    return {.kind = Kind::Web, .name = link};
}

} // namespace

LessonLink resolveLink(const std::string& link, const LinkScope& scope) {
    try {
        return resolveOrFail(link, scope);
    } catch (const Error& error) {
        const char* state = dynamic_cast<const Refusal*>(&error) ? "refused" : "broken";
        failInput({}, fmt::format("the link '{}' is {}: {}", link, state, error.diagnostics()[0].message));
    }
}

std::string fileInProse(const std::string& folder, const std::string& written) {
    const std::string path = joinWritten(folder, written);
    const Names files = isFile(path) ? Names{} : filesInAnyCase(path);
    return files.size() == 1 ? files[0] : path;
}

Location locateInProse(const LessonInfo& lesson, const std::string& written) {
    const int line = lineWith(lesson.text, written);
    return line > 0 ? Location{lesson.textFile, line} : Location{lesson.file};
}

std::string describe(const LessonLink& link) {
    switch (link.kind) {
    case Kind::Source:
        return link.where.line > 0
                   ? fmt::format("Go to line {} of {}", link.where.line, fileNameOf(link.where.file))
                   : "Open " + fileNameOf(link.where.file);
    case Kind::Set: return "Set " + join(link.settings, ", ");
    case Kind::View:
        return "View " + link.probe.resource +
               (link.probe.after.empty() ? "" : " after " + link.probe.after) +
               (link.probe.iteration < 0 ? "" : fmt::format(", iteration {}", link.probe.iteration));
    case Kind::Task: return "Go to this task";
    case Kind::Lesson: return "Open the lesson " + fileNameOf(link.name);
    case Kind::Web: break;
    }
    return "Copy " + link.name;
}

ViewSettings& showLinkedView(std::vector<ViewSettings>& views, const std::vector<ViewSpec>& specs,
                             Probe probe, bool repeats) {
    const bool open = repeats && probe.iteration < 0;
    if (open)
        probe.iteration = 0;
    const auto near = [&](const auto& each) { return nearness(each.probe, probe); };
    auto view = std::ranges::max_element(views, {}, near);
    if (view == views.end() || near(*view) == 0) {
        if (views.size() == maxViews)
            views.pop_back();
        const auto spec = std::ranges::max_element(specs, {}, near);
        view = views.insert(views.end(),
                            spec == specs.end() || near(*spec) == 0 ? ViewSettings{} : settingsFor(*spec));
    } else if (open && view->probe.after == probe.after && view->probe.iteration >= 0) {
        return *view;
    }
    view->probe = probe;
    return *view;
}

int lineWith(std::string_view text, std::string_view wanted) {
    const std::size_t at = text.find(wanted);
    return at == std::string_view::npos ? 0
                                        : 1 + static_cast<int>(std::ranges::count(text.substr(0, at), '\n'));
}

} // namespace gpulab
