#pragma once

#include "cli/commands.h"

namespace gpulab {

struct AnimateOptions {
    int frames = 0; ///< 0 for the default.
    double rate = 0;
    double scale = 1;
    std::string view;
    std::string map;
    std::string range;
    std::string overPass;
    bool overLevels = false;
};

Fault animateCommand(const Options& options, const AnimateOptions& animate);
Fault handoutCommand(const Options& options);

} // namespace gpulab
