#include "runtime/builder.h"

#include "base/files.h"
#include "kernel/includes.h"
#include "kernel/opencl_source.h"

#include <cmath>

namespace gpulab {
namespace {

/// Text that is an expression over the lesson's names gives a number; other text stays as written.
std::string defineText(const Word& word, const LessonScope& scope) {
    std::optional<Expression> expression;
    try {
        expression = Expression::parse(word.text, word.where);
    } catch (const Error&) {
        return scope.substitute(word);
    }
    const Names& names = expression->names();
    if (names.empty() ||
        !std::all_of(names.begin(), names.end(), [&](const std::string& name) { return scope.lookup(name); }))
        return word.text;
    scope.requireFixed(*expression, "a define");
    return fmt::format("{}", expression->evaluate(scope));
}

/// A loop's "bind" or "set" entry is meant for those of its kernels that have the name.
bool comesFromLoop(const Location& entry, const Lesson& lesson) {
    for (const PassSpec* pass : allPasses(lesson.passes))
        if (std::holds_alternative<LoopSpec>(pass->kind) &&
            (std::any_of(pass->bind.begin(), pass->bind.end(),
                         [&](auto& bind) { return bind.value.where == entry; }) ||
             std::any_of(pass->set.begin(), pass->set.end(), [&](auto& set) { return set.where == entry; })))
            return true;
    return false;
}

bool runsOpenCl(const PassSpec& spec) {
    const auto* compute = std::get_if<ComputeSpec>(&spec.kind);
    return compute && isOpenClFile(compute->file.text);
}

} // namespace

bool isOpenClFile(const std::string& path) {
    return extensionOf(path) == ".cl";
}

std::shared_ptr<const cl::Program> loadOpenCl(const Word& file, Defines defines, Sources& sources,
                                              Device& device, bool guard) {
    const MappedSource expanded = expandIncludes(file.text, sources, file.where);
    cl::Queue* queue = device.openCl();
    if (!queue)
        throw Error(
            Fault::Device, file.where,
            "this kernel needs OpenCL, and there is no OpenCL device. Install your GPU's OpenCL driver, "
            "or PoCL, which runs on any CPU (on Debian: sudo apt install pocl-opencl-icd)");
    defines["GPULAB"] = "1";
    if (queue->info().gpu)
        defines["GPULAB_OPENCL_GPU"] = "1";
    if (queue->info().nvidia)
        defines["GPULAB_OPENCL_NVIDIA"] = "1";
    device.onActivity("compiling " + fileNameOf(expanded.file), {expanded.file});
    return device.kernels().get(*queue, prepareOpenCl(expanded, defines), guard);
}

GlslSource loadStage(const Word& file, Stage stage, Defines defines, Sources& sources,
                     const DeviceInfo& device) {
    if (isOpenClFile(file.text))
        failInput(file.where, "OpenCL kernels can only be compute passes");
    if (extensionOf(file.text) == ".hlsl")
        failInput(file.where,
                  fmt::format("this version of gpulab does not run {} kernels", extensionOf(file.text)));
    defines.merge(deviceDefines(device));
    return prepareGlsl(expandIncludes(file.text, sources, file.where), stage, defines, device.glslVersion);
}

Builder::Builder(Lesson lesson, Device& device, Sources& sources, FileCache& files, bool guard,
                 Diagnostics& diagnostics)
    : build_(std::make_unique<Build>(std::move(lesson), device)), device_(device), sources_(sources),
      guard_(guard), diagnostics_(diagnostics),
      planner_(build_->scope, device.info(), sources, files,
               [this](const ResourceSpec& spec) { return shapeFromKernel(spec); }) {
    scope().measure = [this](const ResourceSpec& spec, std::string_view property) {
        return planner_.measure(spec, property);
    };
}

std::unique_ptr<Build> Builder::finish(const Build* previous) {
    compileAll();
    for (const ResourceSpec& spec : lesson().resources) {
        device_.onActivity(fmt::format("preparing '{}'", spec.name), spec.where);
        const Form& form = planner_.plan(spec).form;
        std::shared_ptr<Resource>& resource = build_->resources[spec.name];
        if (previous && previous->resources.contains(spec.name) &&
            previous->resources.at(spec.name)->form() == form)
            resource = previous->resources.at(spec.name);
        else
            resource = std::make_shared<Resource>(spec.name, form, device_);
    }
    build_->passes = makePasses(lesson().passes);
    gl::checkErrors("loading the lesson", {lesson().file});
    placeResources();

    for (const ResourceSpec& spec : lesson().resources)
        resource(spec.name).adopt(planner_.plan(spec).initial, spec.persist);
    scope().measure = [build = build_.get()](const ResourceSpec& spec, std::string_view property) {
        return propertyOf(build->resources.at(spec.name)->shape(), property);
    };
    return std::move(build_);
}

/// Each resource lives where its first kernel wants it, so that restoring it needs no copy.
void Builder::placeResources() {
    const bool onlyOpenCl = build_->usesOpenCl && kernels_.empty();
    for (const ResourceSpec& spec : lesson().resources) {
        Storage& storage = resource(spec.name).storage();
        std::vector<Place> places;
        for (const Pass::Need& need : needs_)
            if (need.resource->name() == spec.name && !contains(places, need.place))
                places.push_back(need.place);
        if (places.empty())
            places.push_back(onlyOpenCl ? Place::ClBuffer : Place::Gl);
        for (const Place place : places)
            storage.allocate(place);
        gl::checkErrors(fmt::format("making {} ({})", spec.name, formatBytes(storage.form().deviceBytes())),
                        spec.where);
        storage.setHome(places[0]);
    }
    build_->mixesPlaces = std::any_of(needs_.begin(), needs_.end(),
                                      [&](const Pass::Need& need) { return need.place != needs_[0].place; });
}

std::size_t Builder::indexOf(const PassSpec& spec) const {
    return std::find(build_->specs.begin(), build_->specs.end(), &spec) - build_->specs.begin();
}

bool Builder::isSwitchedOff(const PassSpec& spec) const {
    return spec.when && build_->scope.isFixed(*spec.when) && spec.when->evaluate(build_->scope) == 0;
}

std::vector<const PassSpec*> Builder::kernelPasses(const std::vector<PassSpec>& specs) const {
    std::vector<const PassSpec*> found;
    for (const PassSpec& spec : specs) {
        if (isSwitchedOff(spec))
            continue;
        if (const auto* loop = std::get_if<LoopSpec>(&spec.kind))
            for (const PassSpec* inner : kernelPasses(loop->passes))
                found.push_back(inner);
        else if (std::holds_alternative<ComputeSpec>(spec.kind) ||
                 std::holds_alternative<DrawSpec>(spec.kind))
            found.push_back(&spec);
    }
    return found;
}

/// Goes on after a failure, so that every kernel's errors are listed at once.
void Builder::compileAll() {
    Diagnostics errors;
    Fault fault = Fault::None;
    for (const PassSpec* spec : kernelPasses(lesson().passes)) {
        try {
            addUnique(diagnostics_,
                      runsOpenCl(*spec) ? openClProgramOf(*spec)->notes : kernelOf(*spec)->notes);
        } catch (const Error& error) {
            addUnique(errors, error.diagnostics());
            fault = std::max(fault, error.fault());
        }
    }
    if (fault != Fault::None)
        throw Error(fault, errors);
}

Defines Builder::definesOf(const PassSpec& spec) const {
    Defines defines;
    for (const NamedWord& define : spec.defines)
        defines[define.name] = defineText(define.value, build_->scope);
    return defines;
}

std::shared_ptr<const Kernel> Builder::kernelOf(const PassSpec& spec) {
    if (const auto found = kernels_.find(&spec); found != kernels_.end())
        return found->second;
    Defines defines = definesOf(spec);
    std::vector<GlslSource> stages;
    if (const auto* draw = std::get_if<DrawSpec>(&spec.kind)) {
        if (draw->targets[0].text == renderTargetName)
            defines["GPULAB_OPAQUE"] = "1";
        if (!draw->vertex.empty())
            stages.push_back(loadStage(draw->vertex, Stage::Vertex, defines, sources_, device_.info()));
        stages.push_back(loadStage(draw->fragment, Stage::Fragment, defines, sources_, device_.info()));
    } else {
        stages.push_back(loadStage(std::get<ComputeSpec>(spec.kind).file, Stage::Compute, defines, sources_,
                                   device_.info()));
    }
    device_.onActivity(fmt::format("compiling pass '{}'", spec.name), {stages.back().code.file});
    return kernels_[&spec] = device_.kernels().get(std::move(stages), guard_);
}

std::shared_ptr<const cl::Program> Builder::openClProgramOf(const PassSpec& spec) {
    std::shared_ptr<const cl::Program>& program = programs_[&spec];
    if (!program)
        program =
            loadOpenCl(std::get<ComputeSpec>(spec.kind).file, definesOf(spec), sources_, device_, guard_);
    build_->usesOpenCl = true;
    return program;
}

Shape Builder::shapeFromKernel(const ResourceSpec& resource) {
    std::vector<const PassSpec*> specs = kernelPasses(lesson().passes);
    std::erase_if(specs, [](const PassSpec* spec) { return runsOpenCl(*spec); });
    for (const PassSpec* spec : specs)
        for (const BlockInfo& block : kernelOf(*spec)->reflection.blocks)
            if (findResource(*spec, block.bindingNames()) == &resource)
                return block.shape();
    failInput(resource.where,
              fmt::format(
                  "{} is a \"struct\" buffer, but no GLSL kernel has a block of that name to give its layout",
                  resource.name));
}

Passes Builder::makePasses(const std::vector<PassSpec>& specs) {
    Passes passes;
    for (const PassSpec& spec : specs) {
        use(spec.when);
        use(spec.bytes);
        if (isSwitchedOff(spec))
            continue;
        passes.push_back(
            std::visit([&](const auto& kind) { return makePass(spec, kind, *this); }, spec.kind));
        needs_.insert(needs_.end(), passes.back()->needs().begin(), passes.back()->needs().end());
    }
    return passes;
}

const ResourceSpec* Builder::findResource(const PassSpec& spec, const Names& names) const {
    for (const std::string& name : names)
        if (const NamedWord* bound = findNamed(spec.bind, name))
            return findNamed(lesson().resources, bound->value.text);
    for (const std::string& name : names)
        if (const ResourceSpec* found = findNamed(lesson().resources, name))
            return found;
    return nullptr;
}

Resource& Builder::bind(const PassSpec& spec, const Names& names, bool texture, const Location& where) {
    const ResourceSpec* found = findResource(spec, names);
    if (!found)
        failInput(where, fmt::format("the lesson has no resource called '{}'{}", join(names, "' or '"),
                                     suggestion(names.back(), namesOf(lesson().resources))));
    if (found->isTexture != texture)
        failInput(where,
                  fmt::format("'{}' needs a {}, but {} is a {}", names.back(), texture ? "texture" : "buffer",
                              found->name, texture ? "buffer" : "texture"));
    return resource(found->name);
}

Resource& Builder::groupCounts(const Word& name) {
    Resource& counts = resource(name.text);
    if (counts.isTexture() || counts.shape().bytes() < 12)
        failInput(name.where,
                  fmt::format("{} must be a buffer that starts with three uint group counts", name.text));
    return counts;
}

void Builder::checkSettingsAreUsed(const PassSpec& spec,
                                   const std::function<bool(const std::string&)>& kernelHas) {
    const auto check = [&](const std::string& name, const Location& where) {
        if (!kernelHas(name) && !comesFromLoop(where, lesson()))
            warn(where, fmt::format("the kernel of pass '{}' has nothing called '{}'", spec.name, name));
    };
    for (const NamedWord& bind : spec.bind)
        check(bind.name, bind.value.where);
    for (const NamedValues& set : spec.set)
        check(set.name, set.where);
}

void Builder::use(const Expressions& expressions) {
    for (const Expression& expression : expressions)
        scope().use(expression);
}

void Builder::use(const std::optional<Expression>& expression) {
    if (expression)
        scope().use(*expression);
}

void Builder::warn(const Location& where, const std::string& message) {
    addUnique(diagnostics_, {{Severity::Warning, where, message}});
}

} // namespace gpulab
