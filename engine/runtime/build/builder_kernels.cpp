#include "runtime/build/builder.h"

#include "compiler/clang/opencl_screen.h"
#include "lesson/pass_language.h"
#include "runtime/bind/capture_layout.h"
#include "runtime/debug/oclgrind.h"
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
    if (parseProfile(profile) != Profile::Gl45 && (isHlsl || runsOpenCl(spec)))
        failInput(spec.where, fmt::format("pass '{}' is {}, and the {} profile is for GLSL alone", spec.name,
                                          isHlsl ? "HLSL" : "OpenCL", profile));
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
            if (runsOpenCl(*spec))
                addUnique(diagnostics_, openClProgramOf(*spec)->notes);
            for (const Kernel* kernel : glKernelsOf(*spec))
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

Defines Builder::definesOf(const PassSpec& spec) const {
    Defines defines;
    for (const NamedWord& define : spec.defines)
        defines[define.name] = defineText(define.value, build_->scope);
    return defines;
}

std::shared_ptr<const Kernel> Builder::kernelOf(const PassSpec& spec) {
    if (const auto found = kernels_.find(&spec); found != kernels_.end())
        return found->second;
    if (const auto* compute = std::get_if<ComputeSpec>(&spec.kind);
        compute && hlsl::isHlslFile(compute->file.text))
        return kernels_[&spec] = hlsl_.kernel(hlslRequest(spec, compute->file, compute->entry));
    return kernels_[&spec] = recordingKernelOf(spec, {});
}

std::shared_ptr<const Kernel> Builder::recordingKernelOf(const PassSpec& spec, const Names& varyings) {
    std::vector<StageSource> stages = stagesOf(spec);
    const auto* draw = std::get_if<DrawSpec>(&spec.kind);
    device_.onActivity(fmt::format("compiling pass '{}'", spec.name), {stages.back().code.file});
    return device_.kernels().get(std::move(stages), guard_, {draw && draw->zeroOutputs, varyings});
}

std::vector<StageSource> Builder::stagesOf(const PassSpec& spec) const {
    Defines defines = definesOf(spec);
    std::vector<StageSource> stages;
    const auto add = [&](const Word& file, Stage stage) {
        if (!file.empty())
            stages.push_back(
                loadStage(file, stage, defines, sources_, device_.info(), parseProfile(lesson().profile)));
    };
    if (const auto* draw = std::get_if<DrawSpec>(&spec.kind)) {
        if (!draw->targets.empty() && draw->targets[0].text == renderTargetName)
            defines["GPULAB_OPAQUE"] = "1";
        add(draw->vertex, Stage::Vertex);
        add(draw->geometry, Stage::Geometry);
        add(draw->fragment, Stage::Fragment);
    } else {
        add(std::get<ComputeSpec>(spec.kind).file, Stage::Compute);
    }
    if (stages.empty())
        failInput(spec.where, fmt::format("pass '{}' names no file", spec.name));
    return stages;
}

std::shared_ptr<const cl::Program> Builder::openClProgramOf(const PassSpec& spec) {
    std::shared_ptr<const cl::Program>& program = programs_[&spec];
    if (!program)
        program = loadOpenCl(std::get<ComputeSpec>(spec.kind).file, definesOf(spec), sources_, device_,
                             guard_, diagnostics_);
    build_->usesOpenCl = true;
    return program;
}

std::optional<MappedSource> Builder::oclgrindSourceOf(const PassSpec& spec) {
    const CompilerLog compiler = oclgrindCompiler();
    if (!compiler)
        return std::nullopt;
    Defines defines = definesOf(spec);
    defines.merge(device_.openCl()->macros());
    // Inline assembly for a GPU gives way to the kernel's portable path.
    defines.erase("GPULAB_OPENCL_NVIDIA");
    Diagnostics toldAlready;
    return withoutCompilerIncludes(loadOpenClSource(std::get<ComputeSpec>(spec.kind).file.text, sources_,
                                                    defines, compiler, toldAlready));
}

HlslLoader::Request Builder::hlslRequest(const PassSpec& spec, const Word& file, const Word& entry) const {
    return {file, entry, definesOf(spec), [this, &spec](const std::string& name) {
                const ResourceSpec* texture = findResource(spec, {name});
                const std::string format = texture ? build_->scope.substitute(texture->type) : "";
                // What cannot be an image is refused later, in the lesson's terms.
                const TextureFormat* known = findTextureFormat(format);
                return known && !known->depth ? format : "";
            }};
}

std::shared_ptr<const GraphKernels> Builder::graphOf(const PassSpec& spec) {
    if (const auto found = graphs_.find(&spec); found != graphs_.end())
        return found->second;
    const auto& graph = std::get<GraphSpec>(spec.kind);
    if (!hlsl::isHlslFile(graph.file.text))
        failInput(graph.file.where, "a work graph is an .hlsl file");
    return graphs_[&spec] = hlsl_.graph(hlslRequest(spec, graph.file, graph.entry));
}

std::shared_ptr<graph::QueueSizes> Builder::queueSizesOf(const PassSpec& spec) {
    std::shared_ptr<graph::QueueSizes>& sizes = build_->queueSizes[spec.name];
    return sizes ? sizes : sizes = std::make_shared<graph::QueueSizes>();
}

std::vector<const Kernel*> Builder::glKernelsOf(const PassSpec& spec) {
    if (runsOpenCl(spec))
        return {};
    return std::holds_alternative<GraphSpec>(spec.kind) ? graphOf(spec)->all()
                                                        : std::vector{kernelOf(spec).get()};
}

void Builder::addPlaygroundResources() {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const Kernel* kernel : glKernelsOf(*spec))
            for (ResourceSpec& resource : playgroundResources(
                     *kernel, [&](const std::string& name) { return !findResource(*spec, {name}); },
                     device_.info(), diagnostics_))
                build_->lesson.resources.push_back(std::move(resource));
}

Shape Builder::shapeFromKernel(const ResourceSpec& resource) {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        for (const Kernel* kernel : glKernelsOf(*spec))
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
    for (const PassSpec* spec : kernelPasses(lesson().passes)) {
        if (!runsOpenCl(*spec))
            continue;
        const Word& entry = std::get<ComputeSpec>(spec->kind).entry;
        for (const cl::Argument& argument :
             openClProgramOf(*spec)->entry(entry.text, entry.empty() ? spec->where : entry.where).arguments)
            if (argument.kind == cl::Argument::Kind::Buffer && argument.layout &&
                findResource(*spec, {argument.name}) == &resource)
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
            for (const Kernel* kernel : glKernelsOf(*spec))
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
