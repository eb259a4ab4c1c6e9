#include "compiler/shader.h"

#include "base/files.h"
#include "compiler/clang/opencl_source.h"
#include "compiler/hlsl/module.h"
#include "compiler/source/lexer.h"

namespace gpulab {

Language languageOf(const std::string& path) {
    if (extensionOf(path) == ".cu")
        return Language::Cuda;
    return isOpenClFile(path) ? Language::OpenCl : hlsl::isHlslFile(path) ? Language::Hlsl : Language::Glsl;
}

Language languageOf(const std::string& path, std::string_view text) {
    // Vulkan projects name their files after the stage, in either language.
    const Tokens tokens = extensionOf(path) == ".comp" ? tokenize(text) : Tokens{};
    for (std::size_t i = 0; i + 2 < tokens.size(); ++i)
        if (tokens[i] == "[" && tokens[i + 1] == "numthreads" && tokens[i + 2] == "(" &&
            !contains(tokens, "local_size_x"))
            return Language::Hlsl;
    return languageOf(path);
}

void failCompiling(Diagnostics diagnostics) {
    std::ranges::stable_partition(diagnostics,
                                  [](const Diagnostic& each) { return each.severity == Severity::Error; });
    throw Error(Fault::Kernel, diagnostics);
}

std::string Shader::userName(const std::string& name) const {
    const auto found = hlslNames.find(name.substr(0, name.find_first_of(".[")));
    return found == hlslNames.end() ? name : found->second + name.substr(found->first.size());
}

Names Shader::bindingNames(const BlockInfo& block) const {
    return isHlsl() ? Names{userName(block.name)} : block.bindingNames();
}

const Layout* Shader::hlslLayoutOf(const std::string& path) const {
    const Layout* layout = nullptr;
    for (const std::string& part : split(path, '.')) {
        const std::string name = part.substr(0, part.find('['));
        const bool isRoot = layout == nullptr;
        layout = findNamed(isRoot ? hlslUniforms : layout->children, name);
        for (const BlockInfo& block : reflection.blocks)
            if (isRoot && !layout && !block.storage)
                layout = findNamed(block.layout.children, name);
        for (auto indices = std::ranges::count(part, '['); layout && indices > 0; --indices)
            layout = layout->children.empty() ? nullptr : layout->children.data();
        if (!layout || !isHlsl())
            return nullptr;
    }
    return layout;
}

Location Shader::locate(std::string_view name) const {
    for (const StageSource& stage : stages)
        if (Location where = stage.code.locateName(name.substr(0, name.find_first_of(".["))); where.line > 0)
            return where;
    return {stages.back().code.file};
}

// Outside all braces, `name =` can only be the initialiser.
bool Shader::hasInitialiser(std::string_view name) const {
    for (const StageSource& stage : stages) {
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

} // namespace gpulab
