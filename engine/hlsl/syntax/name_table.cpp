#include "hlsl/syntax/name_table.h"

#include "base/text.h"

namespace gpulab::hlsl {
namespace {

bool isNumericType(std::string_view name) {
    const auto isScalar = [](std::string_view word) {
        return isOneOf(word, {"float",    "uint",      "int",       "bool",      "half",       "double",
                              "dword",    "int16_t",   "int32_t",   "int64_t",   "uint16_t",   "uint32_t",
                              "uint64_t", "float16_t", "float32_t", "float64_t", "min16float", "min10float",
                              "min16int", "min12int",  "min16uint"});
    };
    const auto endsInSize = [&] { return !name.empty() && name.back() >= '1' && name.back() <= '4'; };
    if (endsInSize()) {
        name.remove_suffix(1);
        if (name.ends_with('x')) {
            name.remove_suffix(1);
            if (!endsInSize())
                return false;
            name.remove_suffix(1);
        }
    }
    return isScalar(name);
}

Meaning builtInMeaning(std::string_view name) {
    if (isNumericType(name) || name == "void")
        return Meaning::Type;
    if (name.starts_with("RW"))
        name.remove_prefix(2);
    if (isOneOf(name, {"vector", "matrix", "Buffer", "StructuredBuffer", "ConstantBuffer", "Texture1D",
                       "Texture2D", "Texture3D", "Texture2DArray", "DispatchNodeInputRecord",
                       "GroupNodeInputRecords", "ThreadNodeInputRecord", "NodeOutput", "NodeOutputArray",
                       "ThreadNodeOutputRecords", "GroupNodeOutputRecords"}))
        return Meaning::TypeTemplate;
    return isOneOf(name, {"ByteAddressBuffer", "SamplerState", "EmptyNodeInput", "EmptyNodeOutput",
                          "EmptyNodeOutputArray"})
               ? Meaning::Type
               : Meaning::Unknown;
}

} // namespace

void NameTable::enter(std::string_view owner) {
    scopes_.push_back({owner});
}

void NameTable::leave() {
    scopes_.pop_back();
}

void NameTable::declare(std::string_view name, Meaning meaning, std::size_t outward) {
    Scope& scope = scopes_[scopes_.size() - 1 - outward];
    // A plain overload does not hide a template.
    const auto record = [&](Meaning& known) { known = std::max(known, meaning); };
    record(scope.names[name]);
    if (scope.owner.empty())
        return;
    record(byOwner_[{scope.owner, name}]);
    record(members_[name]);
}

Meaning NameTable::find(std::string_view name) const {
    for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
        if (const auto found = scope->names.find(name); found != scope->names.end())
            return found->second;
        // A namespace may be opened again, and a method defined outside its struct.
        if (!scope->owner.empty())
            if (const auto found = byOwner_.find({scope->owner, name}); found != byOwner_.end())
                return found->second;
    }
    if (const Meaning meaning = builtInMeaning(name); meaning != Meaning::Unknown)
        return meaning;
    const auto found = members_.find(name);
    return found != members_.end() ? found->second : Meaning::Unknown;
}

Meaning NameTable::findIn(std::string_view owner, std::string_view name) const {
    if (const auto found = byOwner_.find({owner, name}); found != byOwner_.end())
        return found->second;
    const auto found = members_.find(name);
    return found != members_.end() ? found->second : Meaning::Unknown;
}

} // namespace gpulab::hlsl
