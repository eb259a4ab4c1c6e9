#pragma once

#include "compiler/glsl/tree_dump.h"

#include <map>

namespace gpulab {

/// An input, an output, a uniform, a buffer or a shared variable.
struct StageGlobal {
    std::string name; ///< Empty for a block without an instance.
    DumpedType type;

    struct Use {
        int line = 0; ///< Of the first.
        bool written = false;
    };
    std::optional<Use> use;
    /// By name. The empty name stands for all members at once.
    std::map<std::string, Use> memberUses;
    int order = -1; ///< Among the declarations, unless it is a built-in that the code does not declare.

    bool isBuiltIn() const {
        return (type.isBlock() && !type.members.empty() ? type.members[0].name : name).starts_with("gl_");
    }
};

/// Those that are declared or used, by name; blocks without an instance come first.
std::vector<StageGlobal> findGlobals(const TreeDump& dump);

} // namespace gpulab
