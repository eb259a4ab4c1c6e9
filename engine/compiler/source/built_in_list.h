#pragma once

#include "base/text.h"

namespace gpulab {

/// A name of assets/built-ins.txt.
struct BuiltInEntry {
    Names section; ///< Its kind, and then its languages and owners.
    std::string declaration;
    std::string description;
};

/// Empty if the file cannot be read: editing and compiling go on without it.
const std::vector<BuiltInEntry>& builtInList();

} // namespace gpulab
