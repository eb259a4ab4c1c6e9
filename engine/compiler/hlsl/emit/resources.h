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
    std::map<std::string, std::string> aliases; ///< The same memory as arrays of other types, by the type.
    WordMemory halves;                          ///< Of a byte-address buffer, once it needs them.
    std::string counter;                        ///< Likewise.
    bool isConsumed = false;
};

struct Texture {
    const Variable* variable = nullptr;
    std::string name;
    const Type* texel = nullptr; ///< As HLSL sees it.
    int dimensions = 2;          ///< Its axes, and one more with layers.
    std::string format;          ///< Of an RW texture.
    const Variable* sampler = nullptr;
    bool compares = false;
};

/// The buffers, cbuffers and textures that one translation uses, each declared on first use.
class Resources {
public:
    Resources(const Target& target, NameTable& names, GlslTypes& types, GlslLibrary& library)
        : target_(target), names_(names), types_(types), library_(library) {}

    Buffer& buffer(const Variable& variable);
    /// GLSL for the number of elements, or of a byte-address buffer's words.
    std::string length(const Variable& variable);
    /// The buffer as an array of this GLSL type.
    const std::string& alias(const Variable& variable, const std::string& type);
    const WordMemory& halves(const Variable& variable);
    /// GLSL for the buffer's hidden counter.
    const std::string& counter(const Variable& variable, bool goesDown);
    /// GLSL joins a texture and a sampler, so there is one for each pair. Without a sampler, any will do.
    const Texture& texture(const Variable& variable, const Variable* sampler = nullptr,
                           bool compares = false);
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
        WordMemory halves;
    };
    std::string addBlock(Translation& translation, const Variable& variable, BlockInfo info);
    void declare(Translation& translation, const Buffer& buffer);
    void declareWordFunctions(MappedSource& code, const Buffer& buffer, const WordMemory& memory);
    void declareNamed(Translation& translation, const Constants& constants);
    void declareWords(Translation& translation, const Constants& constants);
    void declare(Translation& translation, const Texture& texture);
    std::string local(std::string_view wanted);

    const Target& target_;
    NameTable& names_;
    GlslTypes& types_;
    GlslLibrary& library_;
    std::deque<Buffer> buffers_;
    std::deque<Constants> constants_;
    std::deque<Texture> textures_;
};

} // namespace gpulab::hlsl::emit
