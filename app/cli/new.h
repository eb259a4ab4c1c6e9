#pragma once

#include "cli/commands.h"

namespace gpulab {

struct NewOptions {
    std::string folder;
    std::string templateName = "glsl";
};

/// With `from.path`, makes the lesson of that bare file and its settings instead of a template.
Fault newCommand(const NewOptions& options, const Options& from);

} // namespace gpulab
