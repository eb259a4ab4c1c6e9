#include "runtime/build/describe.h"

#include "base/files.h"
#include "lesson/pass_language.h"
#include "lesson/task.h"
#include "runtime/passes/vertex_capture.h"

#include <utility>

namespace gpulab {
namespace {

std::vector<Word> kernelFilesOf(const PassSpec& pass) {
    if (const auto* compute = std::get_if<ComputeSpec>(&pass.kind))
        return {compute->file};
    if (const auto* graph = std::get_if<GraphSpec>(&pass.kind))
        return {graph->file};
    std::vector<Word> files;
    if (const auto* draw = std::get_if<DrawSpec>(&pass.kind))
        files = {draw->vertex, draw->geometry, draw->fragment};
    std::erase_if(files, [](const Word& file) { return file.empty(); });
    return files;
}

void addUses(const Pass& pass, LessonInfo& info) {
    PassInfo& entry = *findNamed(info.passes, pass.spec().name);
    for (const Resource* resource : pass.reads())
        entry.reads.push_back(resource->name());
    for (const Resource* resource : pass.writes())
        entry.writes.push_back(resource->name());
    for (const auto& inner : pass.children())
        addUses(*inner, info);
}

/// A learner may well delete the text that marks a place, so that is no error.
TaskInfo withPlaceFound(TaskInfo task, Sources& sources, Diagnostics& diagnostics) {
    if (task.place.file.empty())
        return task;
    const std::string starter = task.place.file;
    task.place.file = sources.resolve(starter);
    const auto report = [&](Severity severity, const std::string& problem) {
        if (task.place.file == starter)
            diagnostics.push_back({severity, task.where,
                                   fmt::format("the place of task '{}' is not found: {}", task.id, problem)});
    };
    try {
        const std::string text = sources.read(task.place.file, task.where);
        const std::size_t at = task.find.empty() ? text.size() : text.find(task.find);
        const auto line =
            1 + static_cast<int>(std::ranges::count(std::string_view(text).substr(0, at), '\n'));
        if (at == std::string::npos)
            report(Severity::Note, fmt::format("{} has no '{}'", fileNameOf(starter), task.find));
        else if (!task.find.empty())
            task.place.line = line;
        else if (task.place.line > line)
            report(Severity::Note,
                   fmt::format("{} has no line {}", fileNameOf(starter), std::exchange(task.place.line, 0)));
    } catch (const Error& error) {
        report(Severity::Warning, error.diagnostics()[0].message);
    }
    return task;
}

} // namespace

LessonInfo describeLesson(const Lesson& lesson, Sources& sources, Diagnostics& diagnostics) {
    LessonInfo info{.file = lesson.file,
                    .title = lesson.title,
                    .params = lesson.params,
                    .render = lesson.render,
                    .views = lesson.views};
    info.profile = lesson.profile;
    info.fullSize = lesson.fullSize ? lesson.fullSize->label : "";
    info.hasSolution = extensionOf(lesson.file) == ".json" && isFolder(joinPath(lesson.folder, "solution"));
    for (const PassSpec* pass : allPasses(lesson.passes)) {
        PassInfo& entry = info.passes.emplace_back(
            PassInfo{pass->name, pass->where, std::holds_alternative<GraphSpec>(pass->kind)});
        entry.entry = pass->where;
        entry.isPredictable = entry.isGraph || std::holds_alternative<ComputeSpec>(pass->kind);
        if (!pass->common.empty() && !contains(info.files, sources.resolve(pass->common.text)))
            info.files.push_back(sources.resolve(pass->common.text));
        for (const Word& file : kernelFilesOf(*pass)) {
            entry.where = {sources.resolve(file.text)};
            if (!contains(info.files, entry.where.file) && sources.exists(entry.where.file))
                info.files.push_back(entry.where.file);
        }
    }
    for (const Word& file : lesson.open)
        info.open.push_back(sources.resolve(file.text));
    if (info.open.empty())
        info.open = info.files;

    const auto optional = [&](const Word& file, const auto& take) {
        try {
            if (!file.empty())
                take(sources.read(sources.resolve(file.text), file.where));
        } catch (const Error& error) {
            diagnostics.push_back(
                {Severity::Warning, error.diagnostics()[0].where, error.diagnostics()[0].message});
        }
    };
    optional(lesson.text, [&](const std::string& text) { info.text = text; });
    optional(lesson.recorded, [&](const std::string& text) {
        for (const Json& benchmark : Json::parse(text, lesson.recorded.text).oneOrMany())
            info.recorded.push_back(parseBenchmark(benchmark));
    });
    info.prerequisites = lesson.prerequisites;
    for (const TaskSpec& task : lesson.tasks)
        info.tasks.push_back(withPlaceFound(task.info, sources, diagnostics));
    info.textFile = lesson.text.empty() ? "" : sources.resolve(lesson.text.text);
    info.textFolder = lesson.text.empty() ? lesson.folder : folderOf(lesson.text.text);
    return info;
}

std::vector<Offer> missingFilesOf(const Lesson& lesson, Sources& sources) {
    std::vector<Offer> offers;
    for (const PassSpec* pass : allPasses(lesson.passes))
        for (const Word& file : kernelFilesOf(*pass))
            if (const std::string name = relativePath(file.text, lesson.folder);
                !sources.exists(sources.resolve(file.text)) && !findNamed(offers, name))
                offers.push_back({.label = "Create " + name, .name = name});
    return offers;
}

void describeBuild(const Build& build, LessonInfo& info) {
    for (const ResourceSpec& spec : build.lesson.resources) {
        Resource* resource = build.resources.at(spec.name).get();
        ResourceInfo entry{spec.name, resource->desc().typeName(), spec.isTexture, resource->shape()};
        for (const auto& pass : build.passes)
            if (contains(pass->writes(), resource))
                entry.lastWriter = pass->spec().name;
        for (const VertexCapture* capture : build.vertexCaptures)
            if (&capture->buffer() == resource)
                entry.primitiveVertices = capture->primitiveVertices();
        entry.levelOf = spec.levelOf;
        entry.level = spec.level;
        info.resources.push_back(entry);
        info.persists |= spec.persist;
        info.usesKeys |= spec.fill == ResourceSpec::Fill::Keyboard;
    }
    for (PassInfo& pass : info.passes)
        if (const auto found = build.listings.find(pass.name); found != build.listings.end())
            pass.listings = found->second;
    for (const auto& pass : build.passes)
        addUses(*pass, info);
    for (const auto& [pass, names] : build.byName)
        findNamed(info.passes, pass)->byName = names;
    info.params = build.lesson.params;
    info.continuous = info.persists || build.scope.uses("time") || build.scope.uses("frame");
    info.usesMouse = build.scope.uses("mouse");
    info.usesKeys |= build.scope.uses("keys");
    info.usesRender = build.scope.uses("render");
}

} // namespace gpulab
