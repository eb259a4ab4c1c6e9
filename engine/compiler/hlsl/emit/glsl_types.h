#pragma once

#include "compiler/hlsl/emit/names.h"
#include "compiler/hlsl/glsl_library.h"
#include "compiler/source/mapped_source.h"

#include <functional>
#include <map>

namespace gpulab::hlsl::emit {

/// Equal in GLSL, where an enum is its integer. Also compares across TypeTables.
bool sameType(const Type& a, const Type& b);
/// False for void and for node inputs, which are resolved while translating.
bool hasValue(const Type& type);

/// How many members, elements, rows or components it has. A scalar has none.
std::size_t partCount(const Type& type);

/// Spells types and their values, and declares the structs among them.
class GlslTypes {
public:
    GlslTypes(NameTable& names, GlslLibrary& library) : names_(names), library_(library) {}

    std::string name(const Type& type, const Location& where = {});
    const Type& vector(Base base, int components = 1) { return *table_.vector(base, components); }
    TypeTable& table() { return table_; }

    const Type& partType(const Type& type, std::size_t index);
    /// What selects a part: `.member`, `[2]` or `.z`.
    std::string selector(const Type& type, std::size_t index);
    /// A value made of all its parts.
    std::string assemble(const Type& type, const Names& parts);
    /// A value made of the scalars that `next` gives in turn.
    std::string fromScalars(const Type& type, const std::function<std::string(Base)>& next);
    /// Missing numbers are zeros.
    std::string constant(const Type& type, const std::vector<Number>& numbers = {});

    const MappedSource& declarations() const { return declarations_; }

private:
    struct Struct {
        std::string name;
        Names members;
    };
    const Struct& declare(const Type& type);

    NameTable& names_;
    GlslLibrary& library_;
    TypeTable table_;
    std::map<const Type*, Struct> structs_;
    MappedSource declarations_;
};

} // namespace gpulab::hlsl::emit
