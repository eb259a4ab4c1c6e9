#include "compiler/hlsl/syntax/name_table.h"

#include "compiler/hlsl/built_in_types.h"

namespace gpulab::hlsl {
namespace {

Meaning builtInMeaning(std::string_view name) {
    if (const ObjectName* object = objectName(name))
        return object->element == ObjectName::Element::None ? Meaning::Type : Meaning::TypeTemplate;
    if (isOneOf(name, {"vector", "matrix", "ConstantBuffer", "TextureBuffer"}))
        return Meaning::TypeTemplate;
    return numericName(name) || name == "void" ? Meaning::Type : Meaning::Unknown;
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
