#pragma once

#include "base/diagnostic.h"

namespace gpulab {

class Builder;
struct PassSpec;

/// A variable, a block or a member, in the user's own language.
struct ListedName {
    std::string name;
    std::string type;
    std::string note; ///< Its offset, location, format or use.
    Location where;   ///< Empty where only a search for the name can tell.
    int depth = 0;    ///< A member follows its block, one deeper.
    bool builtIn = false;
    bool used = true;
};

struct ListedGroup {
    std::string title;
    std::vector<ListedName> names;
};

/// What a shader stage, a kernel or a node takes and gives, ready to show.
struct StageListing {
    std::string title;
    Location where;
    std::vector<std::string> facts; ///< Its language, group size, primitives and the like.
    std::vector<ListedGroup> groups;
};

/// For a compute, draw or graph pass that has been made. The stages are in pipeline order.
std::vector<StageListing> listStages(const PassSpec& spec, Builder& builder);

} // namespace gpulab
