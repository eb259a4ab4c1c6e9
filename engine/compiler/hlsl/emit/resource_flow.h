#pragma once

#include "compiler/hlsl/module.h"
#include "compiler/hlsl/program.h"

#include <map>
#include <set>

namespace gpulab::hlsl::emit {

/// Finds the global resources that an expression may stand for. GLSL cannot choose one at run time, so a use
/// with several becomes a branch for each. It heeds neither the order of statements nor which member holds
/// what.
class ResourceFlow {
public:
    /// For some parameters, the one resource that this instance of their function gets.
    using Known = std::map<const Variable*, const Variable*>;

    ResourceFlow(const Program& program, const Target& target);

    /// In the order of their declarations.
    std::vector<const Variable*> candidates(const Expression& resource, const Known& known) const;
    bool isAssigned(const Variable& variable) const { return assigned_.contains(&variable); }

private:
    using Set = std::set<const Variable*>;

    Set reach(const Expression& expression, const Known& known) const;
    void add(const void* holder, const Set& resources);
    void assign(const Expression& target, const Set& resources);
    void visit(const Expression& expression);
    void visit(const Statement& statement, const Function& function);

    const Target& target_;
    std::map<const void*, Set> held_; ///< By variables, and by functions as their results.
    Set assigned_;
    bool hasGrown_ = true;
};

} // namespace gpulab::hlsl::emit
