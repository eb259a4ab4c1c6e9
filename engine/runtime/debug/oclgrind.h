#pragma once

#include "runtime/debug/oclgrind_log.h"

#include <functional>

namespace gpulab {

/// An OpenCL launch to run again on Oclgrind's device.
struct OclgrindLaunch {
    OclgrindSubject subject;
    std::string entry;
    Location where;
    std::uint64_t mostGroups = 0; ///< 0 for all.
    /// Gives the kernel its arguments on that queue, runs it, and waits.
    std::function<void(cl::Queue& queue, cl_kernel kernel)> run;
};

/// Empty if Oclgrind is not installed.
CompilerLog oclgrindCompiler();

/// The report always has the pass's coverage; without Oclgrind, that says what to install.
sim::SanitizerReport checkWithOclgrind(const OclgrindLaunch& launch);

} // namespace gpulab
