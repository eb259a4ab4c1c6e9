#include "runtime/build/kernel_library.h"

#include "base/files.h"
#include "compiler/clang/opencl_screen.h"
#include "compiler/clang/opencl_source.h"
#include "compiler/glsl/condition_depth.h"
#include "compiler/glsl/own_locations.h"
#include "compiler/glsl/vulkan_syntax.h"
#include "compiler/instrument/loop_guard.h"
#include "compiler/instrument/print_code.h"
#include "sim/kernel.h"

#include <fmt/format.h>

#include <utility>

namespace gpulab {
namespace {

/// Whether glslang stopped at something that a driver may well support.
bool isBeyondGlslang(const Diagnostics& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& each) {
        return each.message.find("extension not supported") != std::string::npos ||
               each.message.find("SPIR-V") != std::string::npos;
    });
}

/// Throws what is known before the device sees the shader.
void refuseAtOnce(const Shader& shader, const DeviceInfo& device) {
    const bool rejected = hasErrors(shader.notes);
    if (device.isVirtual && rejected)
        failCompiling(shader.notes);
    // Without subgroups there is no GPULAB_SUBGROUP_SIZE either, which may be all that glslang minds.
    const bool lacksMacro = std::ranges::any_of(shader.notes, [](const Diagnostic& each) {
        return each.message.find("GPULAB_SUBGROUP_SIZE") != std::string::npos;
    });
    if (device.subgroupSize == 0 && (shader.reflection.subgroups || lacksMacro))
        throw CannotRun(
            {{Severity::Error, shader.locate("main"), "this shader uses subgroups, and the driver has none"}},
            "it uses subgroups, and the driver has none");
    if (const int size = shader.waveSizes.nearest(device.subgroupSize);
        !device.isVirtual && shader.reflection.subgroups && size != device.subgroupSize) {
        const std::string cause =
            fmt::format("it asks for waves of {}, and the driver's have {}", size, device.subgroupSize);
        throw CannotRun({{Severity::Error, shader.locate("main"), cause}}, cause);
    }
    if (!device.isVirtual && shader.reflection.isPacked)
        throw CannotRun({{Severity::Error, shader.locate("std430"), "OpenGL has no scalar layout"}},
                        "it uses the scalar layout, which OpenGL lacks");
    if (!device.isVirtual && shader.stages.back().code.text.find(nonuniformMark) != std::string::npos)
        throw CannotRun({{Severity::Error, shader.locate("main"), "OpenGL has no nonuniformEXT"}},
                        "it uses nonuniformEXT, which OpenGL lacks");
    if (device.llvmpipe && shader.isHlsl() && contains(tokenize(shader.stages.back().code.text), "fma"))
        throw CannotRun({{Severity::Error, shader.locate("fma"), "llvmpipe rounds fma twice, and HLSL once"}},
                        "it uses fma, which llvmpipe rounds twice");
    if (device.llvmpipe && shader.deepCondition)
        throw CannotRun(
            {{Severity::Error, *shader.deepCondition,
              fmt::format(
                  "conditions are nested {} deep here, and llvmpipe ignores such ones. Each 'else if', "
                  "'case', 'continue' and early 'return' before this place counts: split them into shorter "
                  "runs, "
                  "or look the value up in an array",
                  llvmpipeConditionDepth)}},
            fmt::format("its conditions are nested {} deep at {}:{}, and llvmpipe ignores such ones",
                        llvmpipeConditionDepth, fileNameOf(shader.deepCondition->file),
                        shader.deepCondition->line));
}

std::shared_ptr<PlainPipeline> plainPipelineOf(PipelineDesc desc) {
    const auto plain = std::make_shared<PlainPipeline>();
    for (const StageSource& stage : desc.stages)
        for (const char* word : {"atom", "Atomic", "coherent", "volatile"})
            plain->mayWait |= stage.code.text.find(word) != std::string::npos;
    // Most such kernels only count, which the simulator's decoder can tell.
    if (plain->mayWait && desc.spirv && desc.stages.size() == 1)
        if (const sim::Kernel decoded = sim::decodeKernel(*desc.spirv, desc.stages[0].code);
            !decoded.unsupported)
            plain->mayWait = sim::mayWait(decoded);
    plain->unbuilt = std::move(desc);
    return plain;
}

/// Builds a kernel's stages with the loop guard, and the code behind their calls of `printf` and `assert`.
class Linker {
public:
    /// Throws the calls' mistakes, which the driver would not see.
    explicit Linker(const Kernel& kernel) : kernel_(kernel), plain_(withOwnLocations(kernel.stages)) {
        for (const StageInterface& interface : kernel.interfaces)
            for (StageSource& stage : plain_)
                if (kernel.options.zeroOutputs && stage.stage == interface.stage)
                    stage = withZeroedOutputs(stage, interface);
        for (const StageSource& stage : plain_)
            if (checks_.push_back(checkPrints(stage)); !checks_.back().errors.empty())
                failCompiling(withUserLocations(checks_.back().errors, kernel.stages));
    }

    KernelLibrary::Built link() {
        const DeviceInfo& device = kernel_.device->info();
        const bool guard = kernel_.options.guard;
        KernelLibrary::Built built;
        Diagnostics guardErrors;
        if (!device.isVirtual && !kernel_.options.trusted && (guard || device.cappedLoops)) {
            const GuardStyle style = device.cappedLoops ? GuardStyle::Capped
                                     : device.software  ? GuardStyle::Cpu
                                                        : GuardStyle::Gpu;
            std::vector<StageSource> stages = plain_;
            for (StageSource& stage : stages)
                stage = withLoopGuard(stage, style, built.loops);
            if (!built.loops.empty())
                built.pipeline = kernel_.device->build(describe(stages), guardErrors);
        }
        if (built.pipeline)
            built.plain = plainPipelineOf(describe(plain_));
        else
            built.pipeline = buildPlain();
        if (!guardErrors.empty()) {
            Diagnostics unguarded{
                {Severity::Warning, built.loops[0],
                 "this kernel runs without the loop guard, which the driver rejects here: " +
                     guardErrors[0].message}};
            if (device.cappedLoops && kernel_.couldBeVirtual() && kernel_.spirv)
                throw CannotRun(withUserLocations(unguarded, kernel_.stages),
                                "it leaves no room for the loop guard, without which llvmpipe could cut its "
                                "loops short unseen");
            built.notes = unguarded;
        }
        if (!built.plain)
            built.loops = built.pipeline->loops;
        if (!sites_.places.empty())
            built.prints = std::make_shared<const PrintSites>(sites_);
        return built;
    }

private:
    PipelineDesc describe(std::vector<StageSource> stages) {
        for (std::size_t i = 0; i < stages.size(); ++i)
            stages[i] = withPrinting(std::move(stages[i]), plain_[i], checks_[i], sites_);
        const bool asChecked = stages.back().code.text == kernel_.stages.back().code.text;
        return {.stages = std::move(stages),
                .spirv = asChecked ? kernel_.spirv : nullptr,
                .captured = kernel_.options.captured,
                .flushesDenormals = kernel_.flushesDenormals,
                .subgroupSize = kernel_.waveSizes.nearest(kernel_.device->info().subgroupSize)};
    }

    std::shared_ptr<const Pipeline> buildPlain() {
        Diagnostics errors;
        if (auto pipeline = kernel_.device->build(describe(plain_), errors))
            return pipeline;
        if (hasErrors(kernel_.mismatches))
            throw Error(Fault::Kernel, kernel_.mismatches);
        errors = withUserLocations(errors, kernel_.stages);
        if (hasErrors(kernel_.notes))
            failCompiling(isBeyondGlslang(kernel_.notes) ? errors : kernel_.notes);
        std::erase_if(errors, [](const Diagnostic& each) { return each.severity != Severity::Error; });
        throw CannotRun(errors, "the driver refuses it: " + errors.at(0).message);
    }

    const Kernel& kernel_;
    std::vector<StageSource> plain_;
    std::vector<PrintCheck> checks_;
    PrintSites sites_;
};

/// Which pointers a kernel reads and writes through, and whether the simulator can run it.
void learnUses(const Shader& shader, EntryPoint& entry) {
    const sim::Kernel lowered = sim::lowerKernel(*shader.module, {entry.symbol});
    if ((entry.unsupported = lowered.unsupported))
        return;
    for (KernelArgument& argument : entry.arguments) {
        const sim::MemoryObject* object = findNamed(lowered.objects, argument.name);
        if (!object || argument.kind != KernelArgument::Kind::Buffer)
            continue;
        // OpenCL goes by the text, as it must on a driver.
        const bool isCuda = shader.language == Language::Cuda;
        argument.reads =
            isCuda ? object->read || !object->written
                   : !argument.writes || !isOnlyAssignedTo(argument.name, entry.name, shader.stages[0].code);
        argument.writes = object->written || (argument.writes && !isCuda);
    }
}

/// glslang has rejected what the driver accepts.
void trustDriver(Kernel& kernel) {
    const auto rejection = std::ranges::find(kernel.notes, Severity::Error, &Diagnostic::severity);
    kernel.notes = {
        {Severity::Note, rejection->where, std::string(glslangAloneRejects) + rejection->message}};
    Reflection reflection = kernel.pipeline->introspect(kernel.stages);
    if (kernel.isHlsl())
        reflection.blocks = kernel.reflection.blocks;
    kernel.reflection = reflection;
}

} // namespace

std::shared_ptr<Kernel> KernelLibrary::get(Shader shader, Device& device, const LinkOptions& options) {
    auto kernel = std::make_shared<Kernel>(Kernel{std::move(shader), &device, "", options});
    if (kernel->module)
        buildFromClang(*kernel);
    else if (kernel->language == Language::OpenCl)
        buildOpenCl(*kernel);
    else
        buildGlsl(*kernel);
    return kernel;
}

void KernelLibrary::buildOpenCl(Kernel& kernel) {
    // Here the locations count too, since the compiler's messages have columns.
    const MappedSource& code = kernel.stages[0].code;
    std::string key = fmt::format("{} {}", kernel.options.guard, code.text);
    for (std::size_t i = 0; i < code.origins.size(); ++i)
        key += (i > 0 && code.origins[i].file == code.origins[i - 1].file ? " " : code.origins[i].file) +
               std::to_string(code.origins[i].line);
    const auto built = openCl_.get(key, [&] {
        Built made;
        made.pipeline =
            kernel.device->build({.stages = kernel.stages, .guard = kernel.options.guard}, made.notes);
        if (!made.pipeline)
            throw explainScreening({Fault::Kernel, made.notes}, code);
        if (!made.pipeline->loops.empty())
            made.plain = plainPipelineOf({kernel.stages});
        return made;
    });
    kernel.pipeline = built->pipeline;
    kernel.plain = built->plain;
    kernel.loops = built->pipeline->loops;
    kernel.notes = built->notes;
    kernel.entries = built->pipeline->entries;
}

void KernelLibrary::buildFromClang(Kernel& kernel) {
    const auto built =
        fromClang_.get(fmt::format("{} {}", fmt::ptr(kernel.module.get()), kernel.options.guard), [&] {
            Built made{.module = kernel.module, .entries = kernel.entries};
            PipelineDesc desc{.stages = kernel.stages,
                              .guard = kernel.options.guard,
                              .module = kernel.module,
                              .ptx = kernel.ptx};
            made.pipeline = kernel.device->build(desc, made.notes);
            if (!made.pipeline)
                failCompiling(made.notes);
            if (desc.guard = false; !made.pipeline->loops.empty() && !kernel.device->info().isVirtual)
                made.plain = plainPipelineOf(desc);
            for (EntryPoint& entry : made.entries)
                learnUses(kernel, entry);
            return made;
        });
    kernel.pipeline = built->pipeline;
    kernel.plain = built->plain;
    kernel.loops = built->pipeline->loops;
    kernel.entries = built->entries;
}

void KernelLibrary::buildGlsl(Kernel& kernel) {
    const std::vector<StageSource>& stages = kernel.stages;
    const LinkOptions& options = kernel.options;
    refuseAtOnce(kernel, kernel.device->info());
    const std::string key = fmt::format("{} {} {} {} {} {} {}", kernel.device->info().isVirtual,
                                        options.guard, options.zeroOutputs, kernel.flushesDenormals,
                                        kernel.waveSizes.nearest(kernel.device->info().subgroupSize),
                                        join(options.captured, ","), textOf(stages));
    const auto built = glsl_.get(key, [&] {
        ++compilations_;
        return Linker(kernel).link();
    });
    kernel.pipeline = built->pipeline;
    kernel.plain = built->plain;
    kernel.loops = built->loops;
    for (Location& loop : kernel.loops)
        restoreLocation(loop, stages);
    if (built->prints) {
        const auto prints = std::make_shared<PrintSites>(*built->prints);
        for (Location& place : prints->places)
            restoreLocation(place, stages);
        kernel.prints = prints;
    }

    if (hasErrors(kernel.notes))
        trustDriver(kernel);
    addUnique(kernel.notes, withUserLocations(built->notes, stages));
    for (Diagnostic mismatch :
         std::exchange(kernel.mismatches, {})) { // The driver has linked them all the same.
        mismatch.severity = std::max(mismatch.severity, Severity::Warning);
        addUnique(kernel.notes, {mismatch});
    }
    for (const StageSource& stage : stages)
        addUnique(kernel.notes, stage.problems);
}

void KernelLibrary::trim() {
    const auto inUse = [](const Built& built) { return built.pipeline.use_count() > 1; };
    glsl_.trim(inUse);
    openCl_.trim(inUse);
    fromClang_.trim(inUse);
}

} // namespace gpulab
