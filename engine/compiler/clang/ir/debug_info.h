#pragma once

#include "base/layout.h"
#include "compiler/clang/ir/module.h"

/// What the user called things, and where they stand.
namespace gpulab::ir {

/// Of a location, a scope or a variable.
Location locationOf(const Module& module, NodeId node);

/// `reduce<256>`, or else its symbol.
std::string nameOf(const Module& module, const Function& function);
std::string nameOf(const Module& module, const Global& global);

/// A type without its typedefs and qualifiers.
struct BareType {
    NodeId id = noNode;
    std::string name; ///< The outermost that it has.
    bool isConst = false;
    bool isPointer = false; ///< Or a reference.
    NodeId target = noNode; ///< Of a pointer.
};
BareType bareType(const Module& module, NodeId type);

/// A struct's data, those of its bases included. Of a union, the largest.
struct Member {
    std::string name;
    NodeId type = noNode;
    std::size_t offset = 0;
};
std::vector<Member> membersOf(const Module& module, NodeId type);

/// A pointer is 64 bits, a bool 8, and a half its 16. Nothing for void or a type that is only declared.
std::optional<Layout> layoutOf(const Module& module, NodeId type);
/// From its debug information, or else from its type in the IR.
Layout layoutOf(const Module& module, const Global& global);

} // namespace gpulab::ir
