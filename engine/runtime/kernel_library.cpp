#include "runtime/kernel_library.h"

#include "kernel/condition_depth.h"
#include "kernel/glslang_check.h"
#include "kernel/lexer.h"
#include "kernel/loop_guard.h"
#include "kernel/print_code.h"

namespace gpulab {
namespace {

/// One triangle that covers the viewport. Each `in vec2` of the fragment stage gets (0, 0) at the top left.
GlslSource coveringVertexStage(const GlslSource& fragment) {
    const Tokens tokens = tokenize(fragment.code.text);
    std::string outputs;
    std::string assignments;
    std::size_t statement = 0;
    for (std::size_t i = 2; i < tokens.size(); ++i) {
        if (tokens[i].directive != 0 || tokens[i] == "}")
            statement = i + 1;
        if (tokens[i] != ";")
            continue;
        std::string declaration;
        bool isInput = false;
        for (std::size_t j = statement; j < i && tokens[i - 2] == "vec2"; ++j) {
            isInput |= tokens[j] == "in";
            declaration.append(tokens[j] == "in" ? "out" : tokens[j].text).append(" ");
        }
        if (isInput && !contains(declaration, '{')) {
            outputs += declaration + ";\n";
            assignments += fmt::format("{} = gpulab_corner;\n", tokens[i - 1].text);
        }
        statement = i + 1;
    }
    GlslSource vertex{.stage = Stage::Vertex, .code = {.file = fragment.code.file}, .es = fragment.es};
    vertex.code.append(fragment.code.text.substr(0, fragment.code.text.find('\n')));
    vertex.code.append(
        outputs + "void main() {\nvec2 gpulab_corner = vec2(gl_VertexID & 2, (gl_VertexID & 1) * 2);\n" +
        assignments + "gl_Position = vec4(gpulab_corner * vec2(2, -2) + vec2(-1, 1), 0, 1);\n}");
    return vertex;
}

/// An ES program does not link without a fragment stage, even if it rasterises nothing.
GlslSource emptyFragmentStage(const GlslSource& before) {
    GlslSource fragment{.stage = Stage::Fragment, .code = {.file = before.code.file}, .es = true};
    fragment.code.append(before.code.text.substr(0, before.code.text.find('\n')));
    fragment.code.append("void main() {}");
    return fragment;
}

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

/// File names count too, since messages and loops refer to them.
std::string keyOf(const MappedSource& source, bool guard) {
    std::string key = (guard ? "guarded" : "plain") + source.text;
    for (const Location& origin : source.origins)
        if (origin.line == 1)
            key += origin.file;
    return key;
}

/// Each of the user's lines gets its stage's number for a file, and its number in the text for a line.
std::vector<GlslSource> withOwnPlaces(std::vector<GlslSource> stages) {
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        MappedSource& code = stages[stage].code;
        code.file = std::to_string(stage);
        stages[stage].versionErrors.clear();
        for (std::size_t i = 0; i < code.origins.size(); ++i)
            code.origins[i] = {code.file, code.origins[i].line > 0 ? static_cast<int>(i + 1) : 0};
    }
    return stages;
}

/// Undoes `withOwnPlaces`.
void restorePlace(Location& place, const std::vector<GlslSource>& stages) {
    const MappedSource& code = stages[static_cast<std::size_t>(parseNumber(place.file).value_or(0))].code;
    const int column = place.column;
    place = place.line > 0 ? code.origins[place.line - 1] : Location{code.file};
    if (column > 0)
        place.column = column;
}

Diagnostics withUserPlaces(Diagnostics diagnostics, const std::vector<GlslSource>& stages) {
    for (Diagnostic& diagnostic : diagnostics) {
        restorePlace(diagnostic.where, stages);
        if (stages[0].code.translated)
            diagnostic.message.insert(0, translatedPrefix);
    }
    Diagnostics unique; // Two stages may include one file.
    addUnique(unique, diagnostics);
    return unique;
}

void restorePlaces(std::vector<InterfaceVariable>& variables, const std::vector<GlslSource>& stages) {
    for (InterfaceVariable& variable : variables) {
        if (!variable.where.file.empty())
            restorePlace(variable.where, stages);
        restorePlaces(variable.members, stages);
    }
}

std::vector<StageInterface> withUserPlaces(std::vector<StageInterface> interfaces,
                                           const std::vector<GlslSource>& stages) {
    for (StageInterface& each : interfaces) {
        each.file = std::ranges::find(stages, each.stage, &GlslSource::stage)->code.file;
        for (auto* variables : {&each.uniforms, &each.blocks, &each.inputs, &each.outputs})
            restorePlaces(*variables, stages);
        if (each.stage == Stage::Geometry)
            restorePlace(each.geometry.inputWhere, stages);
    }
    return interfaces;
}

/// The messages name the user's files, so they cannot be kept with a program.
Diagnostics mismatchesOf(const Kernel& kernel, const std::vector<GlslSource>& stages) {
    if (stages.size() < 2 || kernel.interfaces.size() < stages.size())
        return {};
    return checkStages(withUserPlaces(kernel.interfaces, stages), stages[0].profile);
}

/// What glslang makes of each stage, under places of its own. Throws what llvmpipe would silently get wrong.
Kernel analyse(const std::vector<GlslSource>& given, bool llvmpipe) {
    const std::vector<GlslSource> stages = withOwnPlaces(given);
    Kernel kernel{.stages = stages};
    for (const GlslSource& stage : stages) {
        const GlslCheck check = checkGlsl(stage, llvmpipe ? KeepSpirv::Yes : KeepSpirv::No);
        if (std::optional<Location> where =
                findDeepCondition(check.spirv, stage.code, llvmpipeConditionDepth)) {
            restorePlace(*where, given);
            failKernel(
                *where,
                fmt::format(
                    "conditions are nested {} deep here, and llvmpipe would ignore them. Each 'else if', "
                    "'case' and early 'return' before this place counts: split them into shorter runs, or "
                    "look the value up in an array",
                    llvmpipeConditionDepth));
        }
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
std::vector<GlslSource> stagesToLink(const Kernel& kernel, bool zeroOutputs) {
    std::vector<GlslSource> stages = kernel.stages;
    for (const StageInterface& interface : kernel.interfaces)
        for (GlslSource& stage : stages)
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
    PrintingLinker(const std::vector<GlslSource>& plain, const std::vector<GlslSource>& given)
        : plain_(plain) {
        for (const GlslSource& stage : plain)
            if (checks_.push_back(checkPrints(stage)); !checks_.back().errors.empty())
                failCompiling(withUserPlaces(checks_.back().errors, given));
    }

    /// `stages` are the plain ones, with or without the loop guard.
    std::optional<gl::Program> link(std::vector<GlslSource> stages, Diagnostics& errors,
                                    const Names& varyings) {
        for (std::size_t i = 0; i < stages.size(); ++i)
            stages[i] = withPrinting(std::move(stages[i]), plain_[i], checks_[i], sites_);
        return gl::Program::build(stages, errors, varyings);
    }

    std::shared_ptr<const PrintSites> sites() const {
        return sites_.places.empty() ? nullptr : std::make_shared<const PrintSites>(sites_);
    }

private:
    const std::vector<GlslSource>& plain_;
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

std::string Kernel::userName(const std::string& name) const {
    const auto found = hlslNames.find(name.substr(0, name.find_first_of(".[")));
    return found == hlslNames.end() ? name : found->second + name.substr(found->first.size());
}

Names Kernel::bindingNames(const BlockInfo& block) const {
    return isHlsl() ? Names{userName(block.name)} : block.bindingNames();
}

Location Kernel::locate(std::string_view name) const {
    for (const GlslSource& stage : stages)
        if (Location where = stage.code.locateName(name); where.line > 0)
            return where;
    return {stages.back().code.file};
}

// Outside all braces, `name =` can only be the initialiser.
bool Kernel::hasInitialiser(std::string_view name) const {
    for (const GlslSource& stage : stages) {
        const Tokens tokens = tokenize(stage.code.text);
        for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
            if (tokens[i] == "{") {
                i = closingBracket(tokens, i);
                continue;
            }
            const std::size_t next =
                tokens[i] == name && tokens[i + 1] == "[" ? closingBracket(tokens, i + 1) + 1 : i + 1;
            if (tokens[i] == name && next + 1 < tokens.size() && tokens[next] == "=" &&
                tokens[next + 1] != "=")
                return true;
        }
    }
    return false;
}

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

std::shared_ptr<Kernel> KernelLibrary::get(std::vector<GlslSource> stages, bool guard,
                                           const LinkOptions& options) {
    std::string key = fmt::format("{} {} {} {}", guard, toString(stages[0].profile), options.zeroOutputs,
                                  join(options.varyings, ","));
    Diagnostics versionErrors;
    for (const GlslSource& stage : stages) {
        key += toString(stage.stage) + stage.code.text;
        addUnique(versionErrors, stage.versionErrors);
    }
    if (hasErrors(versionErrors))
        failCompiling(versionErrors);
    auto kernel = std::make_shared<Kernel>(*findOrAdd(kernels_, key, [&] {
        ++compilations_;
        return compile(stages, guard, options);
    }));
    Diagnostics mismatches = mismatchesOf(*kernel, stages);
    for (Diagnostic& mismatch : mismatches) // This driver has linked the stages all the same.
        mismatch.severity = std::max(mismatch.severity, Severity::Warning);
    kernel->interfaces = withUserPlaces(kernel->interfaces, stages);
    kernel->notes = withUserPlaces(kernel->notes, stages);
    addUnique(kernel->notes, mismatches);
    for (Location& loop : kernel->loops)
        restorePlace(loop, stages);
    if (kernel->prints) {
        const auto prints = std::make_shared<PrintSites>(*kernel->prints);
        for (Location& place : prints->places)
            restorePlace(place, stages);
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
    kernels_.remove_if([&](const auto& entry) { return surplus(entry.second->program); });
}

std::shared_ptr<const Kernel> KernelLibrary::compile(const std::vector<GlslSource>& given, bool guard,
                                                     const LinkOptions& options) const {
    auto kernel = std::make_shared<Kernel>(analyse(given, device_.cappedLoops));
    Diagnostics& notes = kernel->notes;
    // A profile speaks for other devices, so what this driver lets through does not count.
    const bool strict = given[0].profile != Profile::Gl45;
    if (strict && hasErrors(notes))
        failCompiling(withUserPlaces(notes, given));
    const Diagnostics mismatches = mismatchesOf(*kernel, given);
    if (hasErrors(mismatches) && (strict || given[1].stage == Stage::Geometry))
        throw Error(Fault::Kernel, mismatches);

    if (given[0].stage == Stage::Fragment)
        kernel->stages.insert(kernel->stages.begin(), coveringVertexStage(kernel->stages[0]));
    const std::vector<GlslSource> plain = stagesToLink(*kernel, options.zeroOutputs);
    PrintingLinker linker(plain, given);
    Diagnostics driverErrors;
    std::optional<gl::Program> program;
    if (guard) {
        std::vector<GlslSource> stages = plain;
        for (GlslSource& stage : stages)
            stage = withLoopGuard(stage, device_.cappedLoops, kernel->loops);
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
                withUserPlaces(hasErrors(notes) && !isBeyondGlslang(notes) ? notes : driverErrors, given));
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
        const Diagnostic note{
            Severity::Note, rejection->where,
            "this driver runs the kernel, but glslang rejects it, so other drivers may too: " +
                rejection->message};
        notes = {note};
        kernel->reflection = kernel->program->introspect(kernel->stages);
    }
    return kernel;
}

} // namespace gpulab
