#pragma once

#include "program/build.h"
#include "sim/cost/card.h"

/// Whole CUDA programs, with their host code.
namespace gpulab::program {

struct ExecuteRequest {
    BuildRequest build;
    Names arguments;
    std::string device; ///< As for `--device`.
    sim::Card card;
    bool sanitizes = false;
    bool findsFirstNan = false;
    bool profiles = false;
    double secondsPerLaunch = 0; ///< On the virtual GPU; 0 for no limit.
    std::string recordFolder;
};

/// Runs the program in this process, with the user's rights, and ends the process as the program does. Throws
/// if it cannot be built.
[[noreturn]] void execute(const ExecuteRequest& request);

} // namespace gpulab::program
