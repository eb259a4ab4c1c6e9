#pragma once

#include "base/diagnostic.h"

namespace gpulab {

/// A valid shader that this device would refuse, or run wrongly.
class CannotRun : public Error {
public:
    CannotRun(Diagnostics errors, std::string why)
        : Error(Fault::Kernel, std::move(errors)), reason(std::move(why)) {}
    std::string reason; ///< As in `Kernel::whyVirtual`.
};

} // namespace gpulab
