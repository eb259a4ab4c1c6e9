#pragma once

#include "device/device.h"
#include "runtime/debug/oclgrind_log.h"

#include <functional>

namespace gpulab {

/// An OpenCL launch to run again on Oclgrind's device.
struct OclgrindLaunch {
    OclgrindSubject subject;
    std::string entry;
    Location where;
    std::uint64_t mostGroups = 0; ///< 0 for all.
    /// Runs it there, and waits.
    std::function<void(Device&, const Pipeline&, const EntryPoint&)> run;
};

/// Empty if Oclgrind is not installed.
CompilerLog oclgrindCompiler();

/// The report always has the pass's coverage; without Oclgrind, that says what to install.
sim::SanitizerReport checkWithOclgrind(const OclgrindLaunch& launch);

} // namespace gpulab
