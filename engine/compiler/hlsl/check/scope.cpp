#include "compiler/hlsl/check/scope.h"

namespace gpulab::hlsl {
namespace {

const Symbol* own(const Scope& scope, const std::string& name, bool typesOnly) {
    const auto found = scope.symbols.find(name);
    if (found == scope.symbols.end())
        return nullptr;
    if (!typesOnly || found->second.namesTypeOrScope())
        return &found->second;
    const auto hidden = scope.hiddenTypes.find(name);
    return hidden == scope.hiddenTypes.end() ? nullptr : &hidden->second;
}

} // namespace

Symbol& Scope::add(const std::string& name, Symbol symbol) {
    const Symbol* earlier = own(*this, name, false);
    // As in C++, `ConstantBuffer<Scene> Scene;` hides the struct without replacing it.
    if (earlier && earlier->kind == Symbol::Kind::Type && earlier->type->name == prefix + name &&
        !symbol.namesTypeOrScope())
        hiddenTypes.insert(symbols.extract(name));
    else if (earlier)
        throw Error(Fault::Kernel,
                    {{Severity::Error, symbol.where, fmt::format("'{}' is already declared", name)},
                     {Severity::Note, earlier->where, "the first declaration is here"}});
    return symbols.emplace(name, std::move(symbol)).first->second;
}

std::vector<const Symbol*> Scope::findInside(const std::string& name, bool typesOnly) const {
    const Symbol* mine = own(*this, name, typesOnly);
    if (imports.empty())
        return mine ? std::vector{mine} : std::vector<const Symbol*>{};
    std::vector<const Symbol*> found;
    std::vector<const Scope*> scopes{this}; // Namespaces may import each other in a circle.
    for (std::size_t i = 0; i < scopes.size(); ++i) {
        if (const Symbol* symbol = own(*scopes[i], name, typesOnly))
            found.push_back(symbol);
        for (const Scope* imported : scopes[i]->imports)
            if (!contains(scopes, imported))
                scopes.push_back(imported);
    }
    return found;
}

std::vector<const Symbol*> Scope::find(const std::string& name, bool typesOnly) const {
    for (const Scope* scope = this; scope; scope = scope->parent)
        if (auto found = scope->findInside(name, typesOnly); !found.empty())
            return found;
    return {};
}

Names Scope::ownNames() const {
    Names names;
    for (const auto& entry : symbols)
        names.push_back(entry.first);
    for (const Scope* imported : imports)
        for (const auto& entry : imported->symbols)
            names.push_back(entry.first);
    return names;
}

Names Scope::visibleNames() const {
    Names names;
    for (const Scope* scope = this; scope; scope = scope->parent)
        for (std::string& name : scope->ownNames())
            names.push_back(std::move(name));
    return names;
}

std::string hint(std::string_view name, Names known) {
    std::sort(known.begin(), known.end());
    return didYouMean(name, known);
}

std::string toString(const ast::Name& name) {
    return join(namesOf(name.parts), "::");
}

} // namespace gpulab::hlsl
