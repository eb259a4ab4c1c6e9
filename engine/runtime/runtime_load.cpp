#include "base/files.h"
#include "lesson/catalog.h"
#include "lesson/pass_language.h"
#include "lesson/task.h"
#include "lesson/write_lesson.h"
#include "runtime/build/bare_lesson.h"
#include "runtime/build/builder.h"
#include "runtime/build/describe.h"
#include "runtime/build/lesson_files.h"
#include "runtime/frame.h"
#include "runtime/runtime.h"
#include "runtime/shadertoy/toy.h"

namespace gpulab {
namespace {

LoadRequest atFullSize(LoadRequest request, Lesson& lesson) {
    const CaseSpec& size = *lesson.fullSize;
    applyCase(size, lesson);
    for (const auto& [name, value] : size.params)
        if (!request.strict || !request.params.contains(name))
            request.params[name] = value;
    if (request.strict)
        return request;
    std::erase_if(request.inputs, [&](const auto& input) { return findNamed(size.resources, input.first); });
    if (size.render)
        request.render.reset();
    return request;
}

void applyDefines(const LoadRequest& request, std::vector<PassSpec>& passes) {
    for (PassSpec& pass : passes) {
        if (auto* loop = std::get_if<LoopSpec>(&pass.kind))
            applyDefines(request, loop->passes);
        std::erase_if(pass.defines,
                      [&](const NamedWord& each) { return request.defines.contains(each.name); });
        for (const auto& [name, value] : request.defines)
            if (runsKernels(pass))
                pass.defines.push_back({name, {value}});
    }
}

/// The lines of made-up JSON would mean nothing to the user.
void placeAt(Json& json, const Location& where) {
    json.where = where;
    for (Json& item : json.items)
        placeAt(item, json.where);
}

/// A lesson.json, or the lesson for a Shadertoy shader or a bare kernel.
class LessonReader {
public:
    const std::string& file;
    const LoadRequest& request;
    Sources& sources;
    KernelCompiler& compiler;
    Diagnostics& notes;
    Names& entries;
    std::string toyJson;

    Lesson read(const DeviceInfo& device) {
        if (!isKernelFile(file)) {
            const std::string solved = sources.resolve(file);
            const Json json = Json::parse(sources.read(solved), solved);
            refuseBareSettings();
            return isToyExport(json) ? lessonOfToy(readToyExport(json, sources))
                                     : parseLesson(json, solved, folderOf(file));
        }
        if (!isToyFile(file, sources, compiler, request.defines))
            return bareLesson({file, request, notes, entries}, compiler, device);
        refuseBareSettings();
        sources = sourcesFor(file, request, nullptr, true);
        return lessonOfToy(readToyFiles(file, sources, compiler, request.defines));
    }

private:
    void refuseBareSettings() const {
        if (request.strict && (!request.entries.empty() || request.keepsState))
            failInput(
                {file},
                R"(--entry and --keep-state are for a bare kernel; a lesson's passes have "entry", and its resources "persist")");
    }

    Lesson lessonOfToy(Toy toy) {
        toyJson = lessonText(lessonOf(toy));
        Json json = Json::parse(toyJson, file);
        placeAt(json, {file});
        addUnique(notes, toy.notes);
        for (const std::string& standIn : standInFiles())
            sources.admit(standIn);

        // Its paths are whole already.
        Lesson lesson = parseLesson(json, file, "");
        lesson.folder = folderOf(file);
        for (auto pass = toy.passes.rbegin(); pass != toy.passes.rend(); ++pass)
            lesson.open.push_back({pass->file});
        if (!toy.common.empty())
            lesson.open.push_back({toy.common});
        return lesson;
    }
};

void applySettings(const LoadRequest& request, Lesson& lesson) {
    // The rest may be for uniforms, which only the kernels tell of.
    for (Param& param : lesson.params)
        applySetting(request, param);
    for (const auto& [name, file] : request.inputs) {
        if (ResourceSpec* resource = findNamed(lesson.resources, name)) {
            resource->file = {file};
            resource->moreFiles.clear();
        } else if (request.strict) {
            failInput({}, fmt::format("the lesson has no resource '{}'{}", name,
                                      suggestion(name, namesOf(lesson.resources))));
        }
    }
    applyDefines(request, lesson.passes);
    lesson.render = request.render.value_or(lesson.render);
    if (!request.profile.empty())
        lesson.profile = toString(parseProfile(request.profile));
}

} // namespace

LoadReport Runtime::load(const LoadRequest& request, const Lesson* given) {
    LoadReport report;
    Sources sources;
    Names entries;
    KernelCompiler compiler(devices_, sources, report.diagnostics, request.guard, simulation_ != nullptr);
    try {
        const std::string file = given                                    ? given->file
                                 : request.unsaved.contains(request.path) ? request.path
                                                                          : locateLesson(request.path);
        sources = sourcesFor(file, request, given);
        const bool bare = isKernelFile(file);
        if (bare)
            report.lesson = {.file = file, .title = fileNameOf(file), .open = {file}, .files = {file}};
        if (bare && !request.profile.empty())
            report.lesson->profile = request.profile;
        if (bare)
            devices_.onActivity("compiling " + fileNameOf(file), {file});
        LessonReader reader{file, request, sources, compiler, report.diagnostics, entries};
        Lesson lesson = given ? *given : reader.read(devices_.info());
        if (request.fullSize && request.strict && !lesson.fullSize)
            report.diagnostics.push_back({Severity::Warning,
                                          {file},
                                          "the lesson has no \"full_size\", so --full-size changes nothing"});
        applySettings(request.fullSize && lesson.fullSize ? atFullSize(request, lesson) : request, lesson);
        locateFiles(lesson, sources, request.allowed);
        // A bare kernel's params have help only where their value is a guess.
        for (const Param& param : lesson.params)
            if (bare && !param.help.empty() && !request.params.contains(param.name))
                report.diagnostics.push_back({Severity::Note, param.where, param.help});
        report.lesson = describeLesson(lesson, sources, report.diagnostics);
        report.offers = missingFilesOf(lesson, sources);
        if (request.solution && request.strict && !report.lesson->hasSolution)
            report.diagnostics.push_back(
                {Severity::Warning, {file}, "there is no solution/ folder, so --solution changes nothing"});
        if (bare && request.wantsJson)
            report.lesson->bareJson = reader.toyJson.empty() ? writeBareLesson(lesson) : reader.toyJson;
        report.lesson->couldKeepState =
            bare && std::ranges::any_of(report.lesson->passes, &PassInfo::isPredictable);

        const bool sameLesson =
            build_ && build_->lesson.folder == lesson.folder && (!bare || build_->lesson.file == file);
        Builder builder(std::move(lesson), devices_, sources, *files_, compiler, report.diagnostics);
        build_ = builder.finish(sameLesson ? build_.get() : nullptr, request);
        report.offers.clear();
        build_->loopLimit = request.loopLimit;
        build_->guard = request.guard;
        describeBuild(*build_, *report.lesson);
        if (build_->usesOpenCl)
            report.lesson->openClDevice = devices_.openCl()->info().name;
        captures_.clear();
        frameIsComplete_ = false;
    } catch (const Error& error) {
        report.fault = error.fault();
        if (const auto* refusal = dynamic_cast<const Refusal*>(&error))
            report.refusedFolder = refusal->folder();
        if (const auto* mendable = dynamic_cast<const Mendable*>(&error))
            report.offers = {mendable->offer};
        report.diagnostics.insert(report.diagnostics.begin(), error.diagnostics().begin(),
                                  error.diagnostics().end());
    }
    devices_.kernels().trim();
    devices_.analyser().trim();
    if (report.lesson) {
        report.lesson->generated = compiler.generated();
        report.lesson->entries = entries;
    }
    addUnique(report.diagnostics, sources.warnings());
    report.watched = sources.watched();
    if (report.watched.empty())
        report.watched = {request.path};
    for (const std::string& file : report.lesson ? sources.opened() : Names{})
        if (!contains(report.lesson->files, file))
            report.lesson->files.push_back(file);
    return report;
}

} // namespace gpulab
