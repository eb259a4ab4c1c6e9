#include "runtime/builder.h"

#include "base/files.h"
#include "kernel/includes.h"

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

} // namespace

GlslSource loadStage(const Word& file, Stage stage, Defines defines, Sources& sources,
                     const DeviceInfo& device) {
    if (isOneOf(extensionOf(file.text), {".hlsl", ".cl"}))
        failInput(file.where,
                  fmt::format("this version of gpulab does not run {} kernels", extensionOf(file.text)));
    defines.merge(deviceDefines(device));
    return prepareGlsl(expandIncludes(file.text, sources, file.where), stage, defines, device.glslVersion);
}

Builder::Builder(Lesson lesson, Device& device, Sources& sources, FileCache& files, bool guard,
                 Diagnostics& diagnostics)
    : build_(std::make_unique<Build>(std::move(lesson), device.info())), device_(device), sources_(sources),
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
            resource = std::make_shared<Resource>(spec.name, form);
        gl::checkErrors(fmt::format("making {} ({})", spec.name, formatBytes(form.deviceBytes())),
                        spec.where);
    }
    build_->passes = makePasses(lesson().passes);
    gl::checkErrors("loading the lesson", {lesson().file});

    for (const ResourceSpec& spec : lesson().resources)
        resource(spec.name).adopt(planner_.plan(spec).initial, spec.persist);
    scope().measure = [build = build_.get()](const ResourceSpec& spec, std::string_view property) {
        return propertyOf(build->resources.at(spec.name)->shape(), property);
    };
    return std::move(build_);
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
            addUnique(diagnostics_, kernelOf(*spec)->notes);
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

Shape Builder::shapeFromKernel(const ResourceSpec& resource) {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const BlockInfo& block : kernelOf(*spec)->reflection.blocks)
            if (findResource(*spec, block.bindingNames()) == &resource)
                return block.shape();
    failInput(
        resource.where,
        fmt::format("{} is a \"struct\" buffer, but no kernel has a block of that name to give its layout",
                    resource.name));
}

Passes Builder::makePasses(const std::vector<PassSpec>& specs) {
    Passes passes;
    for (const PassSpec& spec : specs) {
        use(spec.when);
        use(spec.bytes);
        if (!isSwitchedOff(spec))
            passes.push_back(
                std::visit([&](const auto& kind) { return makePass(spec, kind, *this); }, spec.kind));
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
