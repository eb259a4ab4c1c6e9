#include "runtime/build/builder.h"

#include "base/files.h"
#include "lesson/catalog.h"
#include "lesson/pass_language.h"
#include "runtime/bind/capture_layout.h"
#include "runtime/passes/vertex_capture.h"

// The Builder's part in compiling: which kernels a lesson has, and what they tell about its resources.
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

/// A profile judges GLSL that the user wrote, and would pass anything else unseen.
void checkLanguage(const PassSpec& spec, const std::string& profile) {
    const bool isHlsl = runsHlsl(spec);
    if (parseProfile(profile) != Profile::Gl45 && (isHlsl || runsC(spec)))
        failInput(spec.where, fmt::format("pass '{}' is {}, and the {} profile is for GLSL alone", spec.name,
                                          isHlsl             ? "HLSL"
                                          : runsOpenCl(spec) ? "OpenCL"
                                                             : "CUDA",
                                          profile));
}

} // namespace

std::vector<const PassSpec*> Builder::kernelPasses(const std::vector<PassSpec>& specs) const {
    std::vector<const PassSpec*> found;
    for (const PassSpec& spec : specs) {
        if (isSwitchedOff(spec))
            continue;
        if (const auto* loop = std::get_if<LoopSpec>(&spec.kind))
            for (const PassSpec* inner : kernelPasses(loop->passes))
                found.push_back(inner);
        else if (runsKernels(spec))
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
            checkLanguage(*spec, lesson().profile);
            if (runsC(*spec))
                addUnique(diagnostics_, kernelOf(*spec)->notes);
            for (const Kernel* kernel : shadersOf(*spec))
                addUnique(diagnostics_, kernel->notes);
        } catch (const Refusal&) {
            throw; // It comes first and alone, since the user has a choice to make.
        } catch (const Error& error) {
            addUnique(errors, error.diagnostics());
            fault = std::max(fault, error.fault());
        }
    }
    if (fault != Fault::None)
        throw Error(fault, errors);
}

CompileRequest Builder::requestOf(const PassSpec& spec) {
    CompileRequest request{.profile = parseProfile(lesson().profile)};
    for (const NamedWord& define : spec.defines)
        request.defines[define.name] = defineText(define.value, build_->scope);
    request.formatOf = [this, &spec](const std::string& name) {
        const ResourceSpec* texture = findResource(spec, {name});
        const std::string format = texture ? build_->scope.substitute(texture->type) : "";
        // What cannot be an image is refused later, in the lesson's terms.
        const TextureFormat* known = findTextureFormat(format);
        return known && !known->depth ? format : "";
    };
    request.prelude = spec.common.text;
    request.lesson.kindOf = [this, &spec](const std::string& name) {
        const ResourceSpec* found = findResource(spec, {name});
        return found ? std::optional(found->wholeKind()) : std::nullopt;
    };
    request.lesson.valueOf = [this, &spec](const std::string& name) -> std::optional<double> {
        const NamedValues* set = findNamed(spec.set, name);
        if (const NamedValues* given = set ? set : findNamed(lesson().lets, name)) {
            build_->scope.requireFixed(given->values[0], "a specialization constant");
            reached_.emplace(spec.name, name);
            return given->values[0].evaluate(build_->scope);
        }
        const Param* param = findNamed(lesson().params, name);
        return param ? std::optional(param->value[0]) : std::nullopt;
    };
    const auto add = [&](const Word& file, Stage stage, const Word& entry = {}) {
        refuseForeignLanguage(file.text, file.where);
        if (!file.empty())
            request.files.push_back({file.text, file.where, stage});
        request.entry = entry.text;
        request.entryNamedAt = entry.empty() ? file.where : entry.where;
    };
    if (const auto* draw = std::get_if<DrawSpec>(&spec.kind)) {
        if (!draw->targets.empty() && draw->targets[0].text == renderTargetName)
            request.defines["GPULAB_OPAQUE"] = "1";
        add(draw->vertex, Stage::Vertex);
        add(draw->geometry, Stage::Geometry);
        add(draw->fragment, Stage::Fragment);
    } else if (const auto* compute = std::get_if<ComputeSpec>(&spec.kind)) {
        add(compute->file, Stage::Compute, compute->entry);
    } else {
        add(std::get<GraphSpec>(spec.kind).file, Stage::Compute, std::get<GraphSpec>(spec.kind).entry);
    }
    if (request.files.empty())
        failInput(spec.where, fmt::format("pass '{}' names no file", spec.name));
    return request;
}

std::shared_ptr<const Kernel> Builder::kernelOf(const PassSpec& spec) {
    std::shared_ptr<const Kernel>& kernel = kernels_[&spec];
    if (!kernel)
        kernel = recordingKernelOf(spec, {});
    build_->usesOpenCl |= kernel->language == Language::OpenCl;
    return kernel;
}

std::shared_ptr<const Kernel> Builder::recordingKernelOf(const PassSpec& spec, const Names& captured) {
    const CompileRequest request = requestOf(spec);
    const auto* draw = std::get_if<DrawSpec>(&spec.kind);
    devices_.onActivity(fmt::format("compiling pass '{}'", spec.name),
                        {sources_.resolve(request.files.back().path)});
    return compiler_.kernel(request, {.zeroOutputs = draw && draw->zeroOutputs, .captured = captured},
                            whyVirtual_[&spec]);
}

const EntryPoint& Builder::entryOf(const PassSpec& spec) {
    const Kernel& kernel = *kernelOf(spec);
    const Word& entry = std::get<ComputeSpec>(spec.kind).entry;
    return findEntry(kernel.entries, entry.text, kernel.stages[0].code.file,
                     entry.empty() ? spec.where : entry.where);
}

std::shared_ptr<const GraphKernels> Builder::graphOf(const PassSpec& spec) {
    if (const auto found = graphs_.find(&spec); found != graphs_.end())
        return found->second;
    const Word& file = std::get<GraphSpec>(spec.kind).file;
    if (languageOf(file.text) != Language::Hlsl)
        failInput(file.where, "a work graph is an .hlsl file");
    devices_.onActivity("reading " + fileNameOf(file.text), {file.text});
    return graphs_[&spec] = compiler_.graph(requestOf(spec), whyVirtual_[&spec]);
}

std::shared_ptr<graph::QueueSizes> Builder::queueSizesOf(const PassSpec& spec) {
    std::shared_ptr<graph::QueueSizes>& sizes = build_->queueSizes[spec.name];
    return sizes ? sizes : sizes = std::make_shared<graph::QueueSizes>();
}

std::vector<const Kernel*> Builder::shadersOf(const PassSpec& spec) {
    if (runsC(spec))
        return {};
    return std::holds_alternative<GraphSpec>(spec.kind) ? graphOf(spec)->all()
                                                        : std::vector{kernelOf(spec).get()};
}

void Builder::addPlaygroundResources() {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const Kernel* kernel : shadersOf(*spec))
            for (ResourceSpec& resource : playgroundResources(
                     *kernel, [&](const std::string& name) { return !findResource(*spec, {name}); },
                     devices_.info(), diagnostics_))
                build_->lesson.resources.push_back(std::move(resource));
}

void Builder::addCounters() {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const Kernel* kernel : shadersOf(*spec))
            for (const BlockInfo& block : kernel->reflection.blocks)
                if (const ResourceSpec* counted = findResource(*spec, {block.counts});
                    counted && !findResource(*spec, kernel->bindingNames(block)))
                    build_->lesson.resources.push_back({.name = counterName(counted->name),
                                                        .where = counted->where,
                                                        .type = {"uint"},
                                                        .count = 1,
                                                        .persist = counted->persist});
}

Shape Builder::shapeFromKernel(const ResourceSpec& resource) {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const Kernel* kernel : shadersOf(*spec))
            for (const BlockInfo& block : kernel->reflection.blocks)
                if (findResource(*spec, kernel->bindingNames(block)) == &resource) {
                    // Of a cbuffer, only the members that are read are known.
                    if (kernel->isHlsl() && !block.storage)
                        failInput(resource.where,
                                  fmt::format("{} is a cbuffer, which cannot be a \"struct\" buffer; give "
                                              "its members params of their names",
                                              resource.name));
                    return block.shape();
                }
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        if (const auto* draw = std::get_if<DrawSpec>(&spec->kind);
            draw && draw->capture.text == resource.name)
            return arrayShape(capturedVertexLayout(emittingStage(*kernelOf(*spec), *draw)), 0);
    // What is only copied has the layout of its copy.
    Names alike{resource.name};
    for (const PassSpec* spec : build_->specs)
        if (const auto* copy = std::get_if<CopySpec>(&spec->kind); copy && copy->from.text == resource.name)
            alike.push_back(copy->to.text);
    for (const PassSpec* spec : kernelPasses(lesson().passes)) {
        if (!runsC(*spec))
            continue;
        for (const KernelArgument& argument : entryOf(*spec).arguments)
            if (const ResourceSpec* bound = findResource(*spec, {argument.name});
                argument.kind == KernelArgument::Kind::Buffer && argument.layout && bound &&
                contains(alike, bound->name))
                return arrayShape(*argument.layout, 0);
    }
    // A capturing pass that is switched off leaves its buffer unused, but still in need of a layout.
    for (const PassSpec* spec : build_->specs)
        if (const auto* draw = std::get_if<DrawSpec>(&spec->kind);
            draw && draw->capture.text == resource.name)
            return arrayShape(capturedVertexLayout({}), 0);
    // So does a kernel that is switched off. It is compiled for the layout alone, so its errors wait.
    for (const PassSpec* spec : build_->specs) {
        if (!std::holds_alternative<ComputeSpec>(spec->kind) && !std::holds_alternative<DrawSpec>(spec->kind))
            continue;
        try {
            for (const Kernel* kernel : shadersOf(*spec))
                for (const BlockInfo& block : kernel->reflection.blocks)
                    if (findResource(*spec, kernel->bindingNames(block)) == &resource)
                        return block.shape();
        } catch (const Error& error) {
            if (error.fault() == Fault::Device)
                throw;
        }
    }
    failInput(resource.where, fmt::format("{} is a \"struct\" buffer, but no kernel has a block or "
                                          "a pointer of that name to give its layout",
                                          resource.name));
}

} // namespace gpulab
