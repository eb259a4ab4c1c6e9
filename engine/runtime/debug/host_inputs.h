#pragma once

#include "runtime/debug/simulation.h"
#include "runtime/resource.h"
#include "sim/dispatch.h"

namespace gpulab {

/// Host copies of all that is bound for a launch. The device sees no change until `upload`.
class HostInputs {
    std::map<Memory*, std::string> copies_;

public:
    /// The device must be idle.
    HostInputs(const Launch& launch, const sim::Kernel& kernel);
    HostInputs(const HostInputs&) = delete;

    sim::Dispatch dispatch;

    /// Empty if the kernel does not use it.
    std::span<const char> bytesOf(Resource& resource) const;
    /// Where a work graph's buffer starts; null outside a graph.
    const char* arena() const;
    /// Sends back what the kernel can have written.
    void upload(const sim::Kernel& kernel) const;
};

} // namespace gpulab
