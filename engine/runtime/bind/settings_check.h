#pragma once

#include "lesson/lesson.h"
#include "runtime/build/kernel.h"

namespace gpulab {

/// A pass that runs, once its kernels are bound.
struct PassKernels {
    const PassSpec* spec = nullptr;
    std::vector<const Kernel*> kernels;
    const EntryPoint* entry = nullptr;
    Names reached; ///< The "set" entries that a uniform or an argument takes.
};

/// A "set" value that cannot reach the uniform that it is for is an error. An entry of "set" or "bind" for a
/// name that the kernel lacks is a warning, since a learner may have yet to declare it.
Diagnostics checkSettings(const Lesson& lesson, const std::vector<PassKernels>& passes, Sources& sources);

} // namespace gpulab
