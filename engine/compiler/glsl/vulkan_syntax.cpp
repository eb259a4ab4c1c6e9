#include "compiler/glsl/vulkan_syntax.h"

#include "base/limits.h"
#include "compiler/glsl/scalar_layout.h"
#include "compiler/glsl/token_editor.h"

#include <fmt/format.h>

#include <set>

namespace gpulab {
namespace {

/// By the start of a word that only they use.
constexpr std::pair<std::string_view, const char*> lackedFeatures[] = {
    {"GL_EXT_buffer_reference", "buffer references"},
    {"GL_KHR_cooperative_matrix", "cooperative matrices"},
    {"GL_NV_cooperative_", "cooperative matrices"},
    {"GL_EXT_ray_", "ray tracing"},
    {"GL_NV_ray_", "ray tracing"},
    {"GL_EXT_mesh_shader", "mesh shaders"},
    {"GL_ARM_tensors", "tensors"},
    {"GL_EXT_spirv_intrinsics", "SPIR-V intrinsics"},
    {"GL_EXT_bfloat16", "bfloat16"}};

/// What these allow is rewritten here.
bool isLowered(std::string_view extension) {
    return extension.starts_with("GL_EXT_control_flow_attributes") ||
           isOneOf(extension,
                   {"GL_EXT_scalar_block_layout", "GL_EXT_nonuniform_qualifier", "GL_EXT_debug_printf",
                    "GL_KHR_vulkan_glsl", "GL_EXT_samplerless_texture_functions",
                    "GL_EXT_shader_explicit_arithmetic_types_int32",
                    "GL_EXT_shader_explicit_arithmetic_types_float32", "GL_ARB_shader_atomic_counter_ops"});
}

/// For a word such as `utexture2DArray` or `sampler2DShadow`: whether it is `family` of some kind.
bool isTextureType(std::string_view word, std::string_view family) {
    word.remove_prefix(word.starts_with('i') || word.starts_with('u'));
    return word.starts_with(family) &&
           kindWithSuffix(replaceAll(std::string(word.substr(family.size())), "Shadow", ""));
}

class VulkanLowering {
public:
    VulkanLowering(MappedSource& code, const LessonFacts& lesson)
        : editor_(code), tokens_(editor_.tokens()), lesson_(lesson) {}

    void run() {
        for (std::size_t i = 0; i < tokens_.size(); ++i)
            if (directiveAt(tokens_, i) == "extension")
                judgeExtension(i);
        for (const TokenEditor::Qualifier& qualifier : editor_.qualifiers())
            lowerQualifier(qualifier);
        // Backwards, so that a texture's uses are known at its declaration.
        for (std::size_t i = tokens_.size(); i-- > 0;)
            lowerWord(i);
        editor_.apply();
    }

private:
    std::string_view at(std::size_t i) const { return editor_.at(i); }

    void judgeExtension(std::size_t hash) {
        for (const auto& [start, feature] : lackedFeatures)
            if (at(hash + 2).starts_with(start) && at(hash + 4) == "require")
                failKernel(editor_.locate(hash + 2),
                           fmt::format("gpulab has no {} ({})", feature, at(hash + 2)));
        if (!isLowered(at(hash + 2)))
            return;
        lowered_.emplace(at(hash + 2));
        editor_.erase(hash, hash + 5);
    }

    void lowerQualifier(const TokenEditor::Qualifier& qualifier) {
        const std::string_view name = at(qualifier.name);
        const std::size_t storage = editor_.find(qualifier.after, {"uniform", "buffer", ";"});
        const bool isUniform = at(storage) == "uniform";
        if (name == "buffer_reference")
            failKernel(editor_.locate(qualifier.name),
                       "gpulab has no buffer references (GL_EXT_buffer_reference)");
        if (name == "push_constant")
            pushConstantsEnd_ = editor_.find(storage, {";"});
        // A uniform block's members get their values by name, wherever they lie.
        const bool isIdle = (isUniform && isOneOf(name, {"std430", "scalar"}) && at(storage + 1) != "{") ||
                            (name == "offset" && qualifier.name < pushConstantsEnd_);
        if (isIdle || isOneOf(name, {"set", "push_constant"}))
            editor_.erase(qualifier);
        else if (name == "scalar")
            editor_.replace(qualifier.name, scalarLayoutMark);
    }

    void lowerWord(std::size_t i) {
        const std::string_view word = at(i);
        if (word == "[" && at(i + 1) == "[")
            editor_.erase(i, closingBracket(tokens_, i) + 1);
        else if (word == "[" && at(i + 1) == "]" && at(i + 2) == ";")
            sizeOpenArray(i);
        else if (word == "nonuniformEXT")
            editor_.replace(i, nonuniformMark);
        else if (isOneOf(word, {"gl_VertexIndex", "gl_InstanceIndex"}))
            editor_.replace(i, replaceAll(std::string(word), "Index", "ID"));
        else if (word == "debugPrintfEXT")
            editor_.replace(i, "printf");
        else if (isOneOf(word,
                         {"accelerationStructureEXT", "rayQueryEXT", "subpassInput", "coopmat", "tensorARM"}))
            failKernel(editor_.locate(i), fmt::format("gpulab has no {}", word));
        else if (editor_.isName(i) && word.find("32") != std::string_view::npos)
            lowerExplicitType(i);
        else if (editor_.isName(i))
            lowerTextureOrSampler(i);
    }

    void lowerExplicitType(std::size_t i) {
        const std::string word(at(i));
        const std::string family = word.starts_with('f') ? "float32" : "int32";
        if (!lowered_.contains("GL_EXT_shader_explicit_arithmetic_types_" + family))
            return;
        if (isOneOf(word, {"int32_t", "uint32_t", "float32_t"}))
            editor_.replace(i, replaceAll(word, "32_t", ""));
        else if (isOneOf(word.substr(0, 6), {"i32vec", "u32vec", "f32vec", "f32mat"}))
            editor_.replace(i, replaceAll(replaceAll(word, "f32", ""), "32", ""));
    }

    void lowerTextureOrSampler(std::size_t i) {
        const std::string word(at(i));
        if (isTextureType(word, "sampler") && at(i + 1) == "(") {
            const std::size_t close = closingBracket(tokens_, i + 1);
            editor_.erase(i, i + 1);
            editor_.erase(editor_.find(i + 2, {",", ")"}), close);
            if (word.ends_with("Shadow"))
                compared_.emplace(at(i + 2));
        } else if (isTextureType(word, "texture") && editor_.isName(i + 1)) {
            editor_.replace(i, replaceAll(word, "texture", "sampler") +
                                   (compared_.contains(at(i + 1)) ? "Shadow" : ""));
        } else if (isOneOf(word, {"sampler", "samplerShadow"}) && editor_.isName(i + 1) &&
                   !declaresStruct(word)) {
            // It is still passed around, so something has to stand in for it.
            const std::size_t start = editor_.startOfDeclaration(i);
            if (editor_.find(start, {"uniform", ";"}) < i)
                editor_.erase(start, i);
            editor_.replace(i, "int");
        }
    }

    bool declaresStruct(std::string_view name) const {
        return std::ranges::adjacent_find(tokens_, [&](const Token& a, const Token& b) {
                   return a == "struct" && b == name;
               }) != tokens_.end();
    }

    /// An array of resources has as many as the lesson gives it.
    void sizeOpenArray(std::size_t open) {
        const std::string_view type = at(open - 2);
        const bool isBlock =
            type == "}" && lowered_.contains("GL_EXT_nonuniform_qualifier") && isStorageBlockEnd(open - 2);
        if (!isBlock && type != "sampler" && !isTextureType(type, "sampler") &&
            !isTextureType(type, "texture") && !type.ends_with("image2D"))
            return;
        constexpr std::size_t withoutLesson = 4;
        std::size_t count = 0;
        while (count < limits::lessonEntries && lesson_.kindOf(fmt::format("{}[{}]", at(open - 1), count)))
            ++count;
        editor_.replace(open, fmt::format("[{}", count > 0 ? count : withoutLesson));
    }

    bool isStorageBlockEnd(std::size_t brace) const {
        while (brace > 0 && at(brace) != "{")
            --brace;
        return editor_.find(editor_.startOfDeclaration(brace), {"buffer", "uniform", "{"}) < brace;
    }

    TokenEditor editor_;
    const Tokens& tokens_;
    const LessonFacts& lesson_;
    std::set<std::string, std::less<>> lowered_;  ///< Extensions.
    std::set<std::string, std::less<>> compared_; ///< Textures that meet a shadow sampler.
    std::size_t pushConstantsEnd_ = 0;
};

} // namespace

void lowerVulkanSyntax(MappedSource& code, const LessonFacts& lesson) {
    VulkanLowering(code, lesson).run();
}

} // namespace gpulab
