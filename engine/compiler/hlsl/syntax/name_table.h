#pragma once

#include <map>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace gpulab::hlsl {

/// Just enough about a name to tell `(T)-x` from `(a) - x`, and `f<1>(x)` from `a < 1 > (x)`.
enum class Meaning { Unknown, Value, FunctionTemplate, Type, TypeTemplate };

inline bool isType(Meaning meaning) {
    return meaning == Meaning::Type || meaning == Meaning::TypeTemplate;
}

/// The names that the parser has seen declared. They must outlive the table.
class NameTable {
public:
    /// `owner` is the namespace, struct or enum; empty for a block or a list of parameters.
    void enter(std::string_view owner = {});
    void leave();
    /// `outward` skips that many scopes: a template's name belongs outside the scope of its parameters.
    void declare(std::string_view name, Meaning meaning, std::size_t outward = 0);

    /// What is in scope, or else what a closed namespace or struct has under that name.
    Meaning find(std::string_view name) const;
    Meaning findIn(std::string_view owner, std::string_view name) const;

private:
    struct Scope {
        std::string_view owner;
        std::unordered_map<std::string_view, Meaning> names;
    };
    std::vector<Scope> scopes_ = std::vector<Scope>(1);
    std::map<std::pair<std::string_view, std::string_view>, Meaning> byOwner_;
    std::unordered_map<std::string_view, Meaning> members_;
};

} // namespace gpulab::hlsl
