#pragma once

#include "compiler/hlsl/emit/glsl_types.h"
#include "compiler/hlsl/emit/lvalue.h"

namespace gpulab::hlsl::emit {

/// Moves typed values in and out of word memory. Anything wider than a word gets a function of its own.
/// Addresses and values are evaluated once.
class WordAccess {
public:
    WordAccess(NameTable& names, GlslTypes& types) : names_(names), types_(types) {}

    std::string load(const WordMemory& memory, const Type& type, const Layout& layout, const std::string& at);
    std::string store(const WordMemory& memory, const Type& type, const Layout& layout, const std::string& at,
                      const std::string& value);

    const MappedSource& definitions() const { return definitions_; }

private:
    struct Helper {
        const WordMemory* memory;
        const Type* type;
        Layout layout;
        bool stores;
        std::string name;
    };
    std::string helper(const WordMemory& memory, const Type& type, Layout layout, bool stores);
    Names loadBody(const WordMemory& memory, const Type& type, const Layout& layout);
    Names storeBody(const WordMemory& memory, const Type& type, const Layout& layout);
    /// The name of a helper's parameter or variable.
    std::string local(std::string_view wanted);

    NameTable& names_;
    GlslTypes& types_;
    std::vector<Helper> helpers_;
    MappedSource definitions_;
};

const Layout& partLayout(const Layout& layout, std::size_t index);
/// In bytes, from the start of the whole.
std::size_t partOffset(const Layout& layout, std::size_t index);
std::string toWord(Base base, const std::string& value);
std::string fromWord(Base base, const std::string& word);

} // namespace gpulab::hlsl::emit
