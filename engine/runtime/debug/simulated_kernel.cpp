#include "runtime/debug/simulated_kernel.h"

#include "compiler/clang/ir/module.h"
#include "compiler/glsl/glslang_check.h"
#include "compiler/source/lexer.h"

#include <set>

namespace gpulab {
namespace {

using Identifiers = std::set<std::string, std::less<>>;

void addIdentifiers(std::string_view text, Identifiers& found) {
    for (const Token& token : tokenize(text))
        if (token.kind == Token::Kind::Identifier)
            found.emplace(token.text);
}

/// What the emitter may have made this name from, to avoid a clash or a word that GLSL reserves.
Names possibleStems(std::string name) {
    Names stems;
    if (const std::size_t end = name.find_last_not_of("0123456789");
        end + 1 < name.size() && name[end] == '_')
        name.erase(end + 1);
    if (name.ends_with("_signed"))
        name.erase(name.rfind('_') + 1);
    stems.push_back(name);
    if (name.ends_with('_'))
        stems.push_back(name.substr(0, name.size() - 1));
    if (name.starts_with("my_"))
        stems.push_back(stems.back().substr(3));
    return stems;
}

} // namespace

SimulatedKernel::SimulatedKernel(const Kernel& kernel, const sim::LaunchShape& shape)
    : kernel_(kernel), source_(kernel.unguarded ? kernel.unguarded->source : kernel.stages.back()) {
    if (isCFamily(kernel.language)) {
        decoded_ = kernel.module && kernel.module->functions.contains(shape.symbol)
                       ? sim::lowerKernel(*kernel.module, shape)
                       : sim::Kernel{.groupSize = shape.groupSize,
                                     .unsupported = kernel.whyNoModule.value_or(Diagnostic{
                                         .where = {source_.code.file},
                                         .message = "only the driver's compiler sees this kernel"})};
        return;
    }
    const bool isAtHand = kernel.spirv && !kernel.unguarded;
    const GlslCheck check = isAtHand ? GlslCheck{} : checkGlsl(source_, KeepSpirv::Yes);
    if (!isAtHand && check.spirv.empty()) {
        const auto error = std::ranges::find(check.diagnostics, Severity::Error, &Diagnostic::severity);
        const Diagnostic cause =
            error != check.diagnostics.end()
                ? *error
                : Diagnostic{.where = {source_.code.file}, .message = "it gives no SPIR-V"};
        decoded_.groupSize = kernel.reflection.groupSize;
        decoded_.unsupported = {Severity::Error, cause.where, "glslang rejects the kernel: " + cause.message};
        return;
    }
    decoded_ = sim::decodeKernel(isAtHand ? *kernel.spirv : check.spirv, source_.code);
    if (kernel.unguarded) {
        findHlslNames();
        takeHlslLayouts();
    }
}

std::string SimulatedKernel::lineText(const Location& where) const {
    const auto file = kernel_.unguarded->lines.find(where.file);
    const auto index = static_cast<std::size_t>(where.line - 1);
    return file != kernel_.unguarded->lines.end() && index < file->second.size() ? file->second[index] : "";
}

void SimulatedKernel::findHlslNames() {
    Identifiers users;
    for (const auto& [file, lines] : kernel_.unguarded->lines)
        addIdentifiers(join(lines, "\n"), users);
    Identifiers translated;
    addIdentifiers(source_.code.text, translated);
    for (const std::string& name : translated)
        for (const std::string& stem : users.contains(name) ? Names{} : possibleStems(name))
            if (users.contains(stem))
                names_.try_emplace(name, stem);
    for (const auto& [name, own] : kernel_.hlslNames)
        names_[name] = own;
    names_["gpulab_node"] = kernel_.unguarded->entry;
}

void SimulatedKernel::takeHlslLayouts() {
    for (sim::MemoryObject& object : decoded_.objects) {
        const BlockInfo* block = findNamed(kernel_.reflection.blocks, object.name);
        if (object.space != sim::Space::Buffer || !block || object.layout.children.size() != 1)
            continue;
        Layout& array = object.layout.children[0];
        const Layout& declared = block->layout.children[0];
        if (array.stride != declared.stride) {
            elementWords_[declared.name] = declared.stride / 4;
            array = declared;
        } else if (lineText(kernel_.locate(object.name)).find("ByteAddressBuffer") != std::string::npos) {
            elementWords_[declared.name] = 0;
        }
    }
}

sim::Subject SimulatedKernel::subject(const sim::Dispatch& dispatch, const std::string& pass,
                                      sim::RecordMemory* records) const {
    sim::Subject subject{
        decoded_, kernel_.module ? kernel_.module->source : source_.code, dispatch, pass, names_, {},
        records};
    if (kernel_.unguarded)
        subject.lineText = [this](const Location& where) { return lineText(where); };
    return subject;
}

void SimulatedKernel::explain(sim::Finding& finding) const {
    const auto words = elementWords_.find(finding.variable);
    if (words == elementWords_.end() || (words->second != 0 && finding.kind != sim::FindingKind::OutOfBounds))
        return;
    const std::size_t start = finding.element.find('[') + 1;
    const auto index = static_cast<std::uint64_t>(
        parseNumber(finding.element.substr(start, finding.element.find(']') - start)).value_or(0));
    finding.message += words->second == 0
                           ? fmt::format("; that counts 4-byte words, so it is byte {}", index * 4)
                           : fmt::format("; that counts 4-byte words, {} to an element, so it is element {}",
                                         words->second, index / words->second);
}

} // namespace gpulab
