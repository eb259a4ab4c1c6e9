#include "runtime/kernel_library.h"

#include "kernel/glslang_check.h"
#include "kernel/lexer.h"
#include "kernel/loop_guard.h"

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

/// Stages that share a block or an image add up their uses of it.
template <class Entry>
void merge(std::vector<Entry>& all, const std::vector<Entry>& more) {
    for (const Entry& entry : more) {
        if (Entry* known = findNamed(all, entry.name))
            known->access = {known->access.reads || entry.access.reads,
                             known->access.writes || entry.access.writes};
        else
            all.push_back(entry);
    }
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

std::shared_ptr<const Kernel> KernelLibrary::get(std::vector<GlslSource> stages, bool guard) {
    std::string key;
    for (const GlslSource& stage : stages)
        key += toString(stage.stage) + keyOf(stage.code, guard);
    return findOrAdd(kernels_, key, [&] { return compile(std::move(stages), guard); });
}

std::shared_ptr<const cl::Program> KernelLibrary::get(cl::Queue& queue, const MappedSource& source,
                                                      bool guard) {
    return findOrAdd(programs_, keyOf(source, guard),
                     [&] { return std::make_shared<const cl::Program>(queue, source, guard); });
}

void KernelLibrary::trim() {
    std::size_t spare = 0;
    constexpr std::size_t spareKernels = 12;
    const auto surplus = [&](const auto& entry) {
        return entry.second.use_count() == 1 && ++spare > spareKernels;
    };
    programs_.remove_if(surplus);
    kernels_.remove_if(surplus);
}

std::shared_ptr<const Kernel> KernelLibrary::compile(std::vector<GlslSource> stages, bool guard) const {
    auto kernel = std::make_shared<Kernel>();
    Diagnostics& notes = kernel->notes;
    for (const GlslSource& stage : stages) {
        const GlslCheck check = checkGlsl(stage);
        addUnique(notes, check.diagnostics);
        if (check.reflection) {
            kernel->reflection.groupSize = check.reflection->groupSize;
            merge(kernel->reflection.blocks, check.reflection->blocks);
            merge(kernel->reflection.images, check.reflection->images);
        }
    }
    if (stages[0].stage == Stage::Fragment)
        stages.insert(stages.begin(), coveringVertexStage(stages[0]));
    kernel->stages = stages;

    Diagnostics driverErrors;
    std::optional<gl::Program> program;
    if (guard) {
        for (GlslSource& stage : stages)
            stage = withLoopGuard(stage, device_.cappedLoops, kernel->loops);
        if (!kernel->loops.empty())
            program = gl::Program::build(stages, driverErrors);
    }
    if (!program) {
        const Diagnostics guardErrors = std::exchange(driverErrors, {});
        program = gl::Program::build(kernel->stages, driverErrors);
        if (!program)
            failCompiling(hasErrors(notes) && !isBeyondGlslang(notes) ? notes : driverErrors);
        if (!guardErrors.empty())
            notes.push_back({Severity::Warning, kernel->loops[0],
                             "this kernel runs without the loop guard, which the driver rejects here: " +
                                 guardErrors[0].message});
        kernel->loops.clear();
    }
    kernel->program = std::move(*program);

    const auto rejection = std::find_if(notes.begin(), notes.end(),
                                        [](const auto& each) { return each.severity == Severity::Error; });
    if (rejection != notes.end()) {
        const Diagnostic note{
            Severity::Note, rejection->where,
            "this driver runs the kernel, but glslang rejects it, so other drivers may too: " +
                rejection->message};
        notes = {note};
        kernel->reflection = kernel->program.introspect(kernel->stages);
    }
    return kernel;
}

} // namespace gpulab
