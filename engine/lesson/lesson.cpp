#include "lesson/lesson.h"

#include "base/files.h"
#include "base/spelling.h"
#include "lesson/parse.h"

namespace gpulab {
namespace {

void checkFormat(const Json& format) {
    if (format.asNumber() > lessonFormat)
        format.fail(fmt::format("the lesson has format {}, and this gpulab reads up to {}; update gpulab",
                                format.text, lessonFormat));
    if (format.number != lessonFormat)
        format.failExpected(std::to_string(lessonFormat));
}

ViewSpec parseView(const Json& json, const Lesson& lesson) {
    if (json.is(Json::Kind::String))
        return {.probe = {parse::resourceName(json, lesson).text}};
    json.allowKeys({"resource", "after", "iteration", "as", "colors", "range", "layer", "axis"});
    ViewSpec view{.probe = {parse::resourceName(json.require("resource"), lesson).text}};
    parse::moment(json, lesson, view.probe);
    if (const Json* mode = json.find("as"))
        view.mode = static_cast<ViewMode>(mode->choice({"image", "table", "plot", "wireframe"}));
    if (const Json* colours = json.find("colors"))
        view.colourMap = static_cast<int>(colours->choice(colourMapNames));
    if (const Json* range = json.find("range"); range && range->text == "auto")
        view.autoRange = true;
    else if (range)
        view.range = {parse::pairOf(*range)[0].asNumber(), parse::pairOf(*range)[1].asNumber()};
    if (const Json* layer = json.find("layer"); layer && layer->text == "all")
        view.layer = allLayers;
    else if (layer && layer->text == "max")
        view.projects = true;
    else if (layer && !layer->is(Json::Kind::Number))
        layer->failExpected(R"(a layer's number, "all" or "max")");
    else if (layer)
        view.layer = parse::wholeNumber(*layer, 0, 65535);
    if (const Json* axis = json.find("axis"))
        view.axis = static_cast<int>(axis->choice({"x", "y", "z"}));
    return view;
}

void checkDistinctNames(const Lesson& lesson) {
    const auto check = [](const std::string& name, const Location& where) {
        if (isOneOf(name, {"time", "frame", "iteration", "render", "mouse", "true", "false"}))
            failInput(where, fmt::format("'{}' is a built-in name; choose another", name));
    };
    for (const Param& param : lesson.params)
        check(param.name, param.where);
    for (const NamedValues& let : lesson.lets) {
        check(let.name, let.where);
        if (findNamed(lesson.params, let.name))
            failInput(let.where, fmt::format("'{}' is already a param", let.name));
    }
}

/// Names are looked up one by one, so that very long lists would take minutes.
void checkLengths(const Json& json) {
    for (const Json& part : json.items) {
        if (isOneOf(part.name, {"params", "let", "resources", "passes", "tasks", "open"}) &&
            part.items.size() > limits::lessonEntries)
            part.fail(fmt::format("\"{}\" has {} entries; the limit is {}", part.name,
                                  formatCount(part.items.size()), formatCount(limits::lessonEntries)));
        if (part.name == "passes")
            for (const Json& pass : part.items)
                checkLengths(pass);
    }
}

} // namespace

TextureKind ResourceSpec::wholeKind() const {
    return layers ? kindWithSuffix(std::string(suffixOf(kind)) + "Array").value_or(kind) : kind;
}

std::string levelName(const std::string& texture, int level) {
    return level == 0 ? texture : fmt::format("{}_level{}", texture, level);
}

const Names& drawModeNames() {
    static const Names names{"triangles",
                             "triangle_strip",
                             "triangle_fan",
                             "lines",
                             "line_strip",
                             "line_loop",
                             "points",
                             "lines_adjacency",
                             "line_strip_adjacency",
                             "triangles_adjacency",
                             "triangle_strip_adjacency"};
    return names;
}

std::vector<const PassSpec*> allPasses(const std::vector<PassSpec>& passes) {
    std::vector<const PassSpec*> all;
    for (const PassSpec& pass : passes) {
        all.push_back(&pass);
        if (const auto* loop = std::get_if<LoopSpec>(&pass.kind))
            for (const PassSpec* inner : allPasses(loop->passes))
                all.push_back(inner);
    }
    return all;
}

Lesson parseLesson(const std::string& text, const std::string& file, const std::string& folder) {
    return parseLesson(Json::parse(text, file), file, folder);
}

Lesson parseLesson(const Json& json, const std::string& file, const std::string& folder) {
    // A newer format may have keys that we do not know, so its number speaks first.
    if (const Json* format = json.find("format"))
        checkFormat(*format);
    json.allowKeys({"format", "title", "summary", "text", "picture", "order", "open", "recorded", "render",
                    "params", "let", "resources", "passes", "views", "requires", "tasks", "profile",
                    "full_size", "$schema"});
    json.require("format");
    checkLengths(json);

    Lesson lesson{.file = file, .folder = folder};
    lesson.title = json.stringAt("title", fileNameOf(absolutePath(lesson.folder)));
    lesson.summary = json.stringAt("summary");
    lesson.text = parse::pathAt(json, "text", lesson);
    lesson.picture = parse::pathAt(json, "picture", lesson).text;
    lesson.recorded = parse::pathAt(json, "recorded", lesson);
    lesson.order = json.numberAt("order");
    if (const Json* profile = json.find("profile")) {
        profile->choice({"gl45", "es31"});
        lesson.profile = profile->text;
    }
    if (const Json* open = json.find("open"))
        for (const Json& name : open->oneOrMany())
            lesson.open.push_back({joinWritten(lesson.folder, name.string()), name.where});
    if (const Json* render = json.find("render"))
        lesson.render = parse::imageSize(*render);
    if (const Json* params = json.find("params"))
        for (const Json& param : params->members())
            lesson.params.push_back(parse::param(param));
    lesson.lets = parse::namedValuesAt(json, "let", 1);
    checkDistinctNames(lesson);
    for (const Json& resource : json.require("resources").members())
        lesson.resources.push_back(parse::resource(resource, lesson));
    lesson.passes = parse::passes(json.require("passes"), lesson);

    if (const Json* views = json.find("views")) {
        for (const Json& view : views->list())
            lesson.views.push_back(parseView(view, lesson));
    } else {
        for (const ResourceSpec& resource : lesson.resources)
            lesson.views.push_back({.probe = {resource.name}});
    }
    lesson.views.resize(std::min(lesson.views.size(), maxViews));

    if (const Json* needed = json.find("requires"))
        for (const Json& name : needed->oneOrMany())
            lesson.prerequisites.push_back(parse::word(name).text);
    if (const Json* size = json.find("full_size"))
        lesson.fullSize = parse::fullSize(*size, json.require("resources"), lesson);
    if (const Json* tasks = json.find("tasks"))
        lesson.tasks = parse::tasks(*tasks, json.require("resources"), lesson);
    return lesson;
}

} // namespace gpulab
