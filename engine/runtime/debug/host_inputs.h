#pragma once

#include "runtime/bind/shader_bindings.h"
#include "sim/dispatch.h"

#include <deque>

namespace gpulab {

/// Host copies of all that is bound for a dispatch. The device sees no change until `upload`.
class HostInputs {
public:
    /// The bindings must be applied, and the device idle.
    HostInputs(const ShaderBindings& bindings, const sim::Kernel& kernel, const LessonScope& scope);
    HostInputs(const HostInputs&) = delete;

    sim::Dispatch dispatch;

    /// Empty if the kernel does not use it.
    std::span<const char> bytesOf(const Resource& resource) const;
    /// The lesson's resources by where their copies start.
    std::map<const char*, std::string> resourceNames() const;
    /// Where a work graph's buffer starts; null outside a graph.
    const char* arena() const;
    /// Sends back what the kernel can have written.
    void upload() const;

private:
    struct Copy {
        Resource* resource = nullptr;
        GLuint buffer = 0; ///< One of gpulab's own, in place of a resource.
        std::string bytes;
        bool written = false;
    };

    Copy& copyOf(Resource& resource);
    Copy* copyOfOwnBlock(GLuint program, const std::string& name);
    void take(const ShaderBindings::Bound& bound, const sim::MemoryObject& object);

    std::deque<Copy> copies_;
};

} // namespace gpulab
