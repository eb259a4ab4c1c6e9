#pragma once

#include "compiler/hlsl/emit/effects.h"
#include "compiler/hlsl/emit/resource_flow.h"
#include "compiler/hlsl/emit/resources.h"
#include "compiler/hlsl/emit/word_access.h"

namespace gpulab::hlsl::emit {

/// For each parameter, the global resource that it is known to stand for, or null.
using ResourceArguments = std::vector<const Variable*>;

/// The translation of one entry point while it grows. Everything is added when first used, which leaves out
/// the rest of the file and makes the text independent of it.
class Unit {
public:
    /// `node` is null for a kernel.
    Unit(const Program& program, const Target& target, const NodeInfo* node);

    /// The name of a function in GLSL. There is one for each choice of the resources passed to it.
    const std::string& instance(const Function& function, const ResourceArguments& arguments,
                                const Location& calledAt);
    /// The name of a static, groupshared or uniform variable.
    const std::string& global(const Variable& variable);
    /// The name of a global that holds a constant array, which is cheaper to index than a literal.
    const std::string& table(const Expression& constant);
    /// GLSL for the number by which the scheduler reports a place.
    std::string site(const Location& where);
    const Layout& recordLayout(const Type& record, const Location& where);
    /// The node, or an Error that says that `what` needs one.
    const NodeInfo& node(const std::string& what, const Location& where) const;
    /// False in a thread launch, whose threads must not wait for each other.
    bool hasGroup() const { return !node_ || node_->launch != Launch::Thread; }

    /// The calls that give the statics used so far their first values, in the order of their declarations.
    Names initialiseStatics();
    Translation finish(const MappedSource& entry);

    NameTable names;
    GlslLibrary library;
    GlslTypes types;
    WordAccess words;
    Resources resources;
    Effects effects;
    ResourceFlow flow;
    const WordMemory inputs{"input", "gpulab_inputs", "gpulab_inputs_signed"};
    const WordMemory outputs{"output", "gpulab_outputs", "gpulab_outputs_signed"};
    bool synchronises = false;

private:
    std::string declaration(const Variable& variable, const std::string& name);

    const Program& program_;
    const NodeInfo* node_;
    std::map<std::pair<const Function*, ResourceArguments>, std::string> instances_;
    std::map<const Variable*, std::string> globalNames_;
    std::map<std::string, std::string> tables_;
    std::map<const Type*, Layout> recordLayouts_;
    std::map<std::string, std::string> uniformNames_;
    std::vector<Layout> uniforms_;
    std::vector<const Variable*> computedStatics_;
    std::vector<Location> sites_;
    MappedSource globals_;
    MappedSource functions_;
    int callDepth_ = 0;
};

} // namespace gpulab::hlsl::emit
