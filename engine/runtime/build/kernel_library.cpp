#include "runtime/build/kernel_library.h"

#include "compiler/glsl/condition_depth.h"
#include "compiler/glsl/glslang_check.h"
#include "compiler/glsl/own_locations.h"
#include "compiler/glsl/supplied_stages.h"
#include "compiler/instrument/loop_guard.h"
#include "compiler/instrument/print_code.h"

namespace gpulab {
namespace {

/// Whether glslang stopped at something that a driver may well support.
bool isBeyondGlslang(const Diagnostics& diagnostics) {
    return std::any_of(diagnostics.begin(), diagnostics.end(), [](const Diagnostic& each) {
        return each.message.find("extension not supported") != std::string::npos ||
               each.message.find("SPIR-V") != std::string::npos;
    });
}

/// Errors go first, since a failure is known by its first message.
[[noreturn]] void failCompiling(Diagnostics diagnostics) {
    std::stable_partition(diagnostics.begin(), diagnostics.end(),
                          [](const Diagnostic& each) { return each.severity == Severity::Error; });
    throw Error(Fault::Kernel, diagnostics);
}

/// The places count too, since messages and loops refer to them.
std::string keyOf(const MappedSource& source, bool guard) {
    std::string key = (guard ? "guarded" : "plain") + source.text;
    for (std::size_t i = 0; i < source.origins.size(); ++i)
        key +=
            (i > 0 && source.origins[i].file == source.origins[i - 1].file ? " " : source.origins[i].file) +
            std::to_string(source.origins[i].line);
    return key;
}

/// The messages name the user's files, so they cannot be kept with a program.
Diagnostics mismatchesOf(const Kernel& kernel, const std::vector<StageSource>& stages) {
    if (stages.size() < 2 || kernel.interfaces.size() < stages.size())
        return {};
    return checkStages(withUserLocations(kernel.interfaces, stages), stages[0].profile);
}

/// What glslang makes of each stage, under places of its own. Throws what llvmpipe would silently get wrong.
Kernel analyse(const std::vector<StageSource>& given, bool llvmpipe) {
    const std::vector<StageSource> stages = withOwnLocations(given);
    Kernel kernel{.stages = stages};
    for (const StageSource& stage : stages) {
        const GlslCheck check = checkGlsl(stage, llvmpipe ? KeepSpirv::Yes : KeepSpirv::No);
        // Only a warning, since Mesa turns some cheap conditions into selections, which have no depth.
        if (const auto where = findDeepCondition(check.spirv, stage.code, llvmpipeConditionDepth))
            kernel.notes.push_back({Severity::Warning, *where,
                                    fmt::format("conditions are nested {} deep here, and llvmpipe ignores "
                                                "such ones, so the result may be "
                                                "wrong. Each 'else if', 'case' and early 'return' before "
                                                "this place counts: split them into shorter runs, or "
                                                "look the value up in an array",
                                                llvmpipeConditionDepth)});
        addUnique(kernel.notes, check.diagnostics);
        if (check.reflection) {
            kernel.reflection.groupSize = check.reflection->groupSize;
            kernel.reflection.add(*check.reflection);
        }
        if (check.interface)
            kernel.interfaces.push_back(*check.interface);
    }
    return kernel;
}

/// The text for the driver, but for the loop guard.
std::vector<StageSource> stagesToLink(const Kernel& kernel, bool zeroOutputs) {
    std::vector<StageSource> stages = kernel.stages;
    for (const StageInterface& interface : kernel.interfaces)
        for (StageSource& stage : stages)
            if (zeroOutputs && stage.stage == interface.stage)
                stage = withZeroedOutputs(stage, interface);
    if (stages[0].stage == Stage::Vertex && stages.back().stage != Stage::Fragment && stages.back().es)
        stages.push_back(emptyFragmentStage(stages.back()));
    return stages;
}

/// Links stages, with the code behind their calls of `printf` and `assert`.
class PrintingLinker {
public:
    /// Throws the calls' mistakes, which the driver would not see.
    PrintingLinker(const std::vector<StageSource>& plain, const std::vector<StageSource>& given)
        : plain_(plain) {
        for (const StageSource& stage : plain)
            if (checks_.push_back(checkPrints(stage)); !checks_.back().errors.empty())
                failCompiling(withUserLocations(checks_.back().errors, given));
    }

    /// `stages` are the plain ones, with or without the loop guard.
    std::optional<gl::Program> link(std::vector<StageSource> stages, Diagnostics& errors,
                                    const Names& varyings) {
        for (std::size_t i = 0; i < stages.size(); ++i)
            stages[i] = withPrinting(std::move(stages[i]), plain_[i], checks_[i], sites_);
        return gl::Program::build(stages, errors, varyings);
    }

    std::shared_ptr<const PrintSites> sites() const {
        return sites_.places.empty() ? nullptr : std::make_shared<const PrintSites>(sites_);
    }

private:
    const std::vector<StageSource>& plain_;
    std::vector<PrintCheck> checks_;
    PrintSites sites_;
};

template <class List, class Make>
auto findOrAdd(List& recent, const std::string& key, Make make) {
    const auto found =
        std::find_if(recent.begin(), recent.end(), [&](const auto& entry) { return entry.first == key; });
    if (found != recent.end())
        recent.splice(recent.begin(), recent, found);
    else
        recent.emplace_front(key, make());
    return recent.front().second;
}

} // namespace

Defines deviceDefines(const DeviceInfo& device) {
    Defines defines{{"GPULAB", "1"}};
    for (const std::string& feature : device.features)
        defines["GPULAB_HAS_" + feature] = "1";
    if (device.subgroupSize > 0)
        defines["GPULAB_SUBGROUP_SIZE"] = std::to_string(device.subgroupSize);
    if (device.software)
        defines["GPULAB_SOFTWARE"] = "1";
    return defines;
}

std::shared_ptr<Kernel> KernelLibrary::get(std::vector<StageSource> stages, bool guard,
                                           const LinkOptions& options) {
    std::string key = fmt::format("{} {} {} {}", guard, toString(stages[0].profile), options.zeroOutputs,
                                  join(options.varyings, ","));
    Diagnostics problems;
    for (const StageSource& stage : stages) {
        key += toString(stage.stage) + stage.code.text;
        addUnique(problems, stage.problems);
    }
    if (hasErrors(problems))
        failCompiling(problems);
    auto kernel = std::make_shared<Kernel>(*findOrAdd(kernels_, key, [&] {
        ++compilations_;
        return compile(stages, guard, options);
    }));
    Diagnostics mismatches = mismatchesOf(*kernel, stages);
    for (Diagnostic& mismatch : mismatches) // This driver has linked the stages all the same.
        mismatch.severity = std::max(mismatch.severity, Severity::Warning);
    kernel->interfaces = withUserLocations(kernel->interfaces, stages);
    kernel->notes = withUserLocations(kernel->notes, stages);
    addUnique(kernel->notes, mismatches);
    addUnique(kernel->notes, problems);
    for (Location& loop : kernel->loops)
        restoreLocation(loop, stages);
    if (kernel->prints) {
        const auto prints = std::make_shared<PrintSites>(*kernel->prints);
        for (Location& place : prints->places)
            restoreLocation(place, stages);
        kernel->prints = prints;
    }
    // The covering vertex stage, if there is one, stays in front.
    std::move_backward(stages.begin(), stages.end(), kernel->stages.end());
    return kernel;
}

std::shared_ptr<const cl::Program> KernelLibrary::get(cl::Queue& queue, const MappedSource& source,
                                                      bool guard) {
    return findOrAdd(programs_, keyOf(source, guard),
                     [&] { return std::make_shared<const cl::Program>(queue, source, guard); });
}

void KernelLibrary::trim() {
    std::size_t spare = 0;
    constexpr std::size_t spareKernels = 12;
    const auto surplus = [&](const auto& held) { return held.use_count() == 1 && ++spare > spareKernels; };
    programs_.remove_if([&](const auto& entry) { return surplus(entry.second); });
    spare = 0; // Else old OpenCL programs would crowd out the newest GLSL ones.
    kernels_.remove_if([&](const auto& entry) { return surplus(entry.second->program); });
}

std::shared_ptr<const Kernel> KernelLibrary::compile(const std::vector<StageSource>& given, bool guard,
                                                     const LinkOptions& options) const {
    auto kernel = std::make_shared<Kernel>(analyse(given, device_.llvmpipe));
    Diagnostics& notes = kernel->notes;
    // A profile speaks for other devices, so what this driver lets through does not count.
    const bool strict = given[0].profile != Profile::Gl45;
    if (strict && hasErrors(notes))
        failCompiling(withUserLocations(notes, given));
    const Diagnostics mismatches = mismatchesOf(*kernel, given);
    if (hasErrors(mismatches) && (strict || given[1].stage == Stage::Geometry))
        throw Error(Fault::Kernel, mismatches);

    if (given[0].stage == Stage::Fragment)
        kernel->stages.insert(kernel->stages.begin(), coveringVertexStage(kernel->stages[0]));
    const std::vector<StageSource> plain = stagesToLink(*kernel, options.zeroOutputs);
    PrintingLinker linker(plain, given);
    Diagnostics driverErrors;
    std::optional<gl::Program> program;
    if (guard) {
        std::vector<StageSource> stages = plain;
        for (StageSource& stage : stages)
            stage = withLoopGuard(stage,
                                  device_.cappedLoops ? GuardStyle::Capped
                                  : device_.software  ? GuardStyle::Cpu
                                                      : GuardStyle::Gpu,
                                  kernel->loops);
        if (!kernel->loops.empty())
            program = linker.link(stages, driverErrors, options.varyings);
    }
    if (!program) {
        const Diagnostics guardErrors = std::exchange(driverErrors, {});
        program = linker.link(plain, driverErrors, options.varyings);
        if (!program && hasErrors(mismatches))
            throw Error(Fault::Kernel, mismatches);
        if (!program)
            failCompiling(
                withUserLocations(hasErrors(notes) && !isBeyondGlslang(notes) ? notes : driverErrors, given));
        if (!guardErrors.empty())
            notes.push_back({Severity::Warning, kernel->loops[0],
                             "this kernel runs without the loop guard, which the driver rejects here: " +
                                 guardErrors[0].message});
        kernel->loops.clear();
    }
    kernel->program = std::make_shared<const gl::Program>(std::move(*program));
    kernel->prints = linker.sites();

    const auto rejection = std::find_if(notes.begin(), notes.end(),
                                        [](const auto& each) { return each.severity == Severity::Error; });
    if (rejection != notes.end()) {
        const Diagnostic note{Severity::Note, rejection->where,
                              std::string(glslangAloneRejects) + rejection->message};
        notes = {note};
        kernel->reflection = kernel->program->introspect(kernel->stages);
    }
    return kernel;
}

} // namespace gpulab
