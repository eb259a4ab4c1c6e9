#pragma once

#include "worker/worker.h"

namespace gpulab {

struct CheckOptions {
    Names paths;
    Names tasks;        ///< Empty for all.
    std::string lesson; ///< The original; empty if each path brings its own.
    Names allowed;
    std::string junit;
    std::string csv;
    std::uint32_t seed = 0; ///< 0 if not given.
    bool author = false;
    std::string device;
    std::string profile;
    bool solution = false;
    bool json = false;
    double timeout = 0; ///< 0 if not given.
};

Fault checkCommand(const CheckOptions& options);

} // namespace gpulab
