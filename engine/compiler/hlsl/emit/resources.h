#pragma once

#include "compiler/hlsl/emit/glsl_types.h"
#include "compiler/hlsl/emit/lvalue.h"
#include "compiler/hlsl/module.h"

namespace gpulab::hlsl::emit {

struct Buffer {
    const Variable* variable = nullptr;
    Layout element;
    /// std430 lays the element out as HLSL does, so `memory.array` holds elements rather than words.
    bool native = false;
    WordMemory memory;
    Access access{false, false};
};

struct Texture {
    const Variable* variable = nullptr;
    std::string name;
    const Type* texel = nullptr; ///< As HLSL sees it.
    int dimensions = 2;          ///< 3 with layers.
    std::string format;          ///< Of an RW texture.
};

/// The buffers, cbuffers and textures that one translation uses, each declared on first use.
class Resources {
public:
    Resources(const Target& target, NameTable& names, GlslTypes& types)
        : target_(target), names_(names), types_(types) {}

    Buffer& buffer(const Variable& variable);
    /// GLSL for the number of elements, or of a byte-address buffer's words.
    std::string length(const Variable& variable);
    const std::string& signedWords(const Variable& variable);
    const Texture& texture(const Variable& variable);
    Lvalue constant(const Variable& block, std::size_t member);

    /// Adds the declarations, the blocks and their binding names.
    void declare(Translation& translation);

private:
    struct Constants {
        const Variable* variable = nullptr;
        Layout layout;
        /// By place in the struct: the members that std140 can describe, with their names, and the others.
        std::map<std::size_t, std::string> named;
        std::set<std::size_t> inWords;
        WordMemory memory;
    };
    std::string addBlock(Translation& translation, const Variable& variable, BlockInfo info);
    void declare(Translation& translation, const Buffer& buffer);
    void declareWordFunctions(MappedSource& code, const Buffer& buffer);
    void declareNamed(Translation& translation, const Constants& constants);
    void declareWords(Translation& translation, const Constants& constants);
    void declare(Translation& translation, const Texture& texture);
    std::string local(std::string_view wanted);

    const Target& target_;
    NameTable& names_;
    GlslTypes& types_;
    std::deque<Buffer> buffers_;
    std::deque<Constants> constants_;
    std::deque<Texture> textures_;
};

} // namespace gpulab::hlsl::emit
