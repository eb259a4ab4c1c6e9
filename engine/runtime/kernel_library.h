#pragma once

#include "base/sources.h"
#include "cl/program.h"
#include "gl/device_info.h"
#include "gl/program.h"

#include <list>
#include <memory>

namespace gpulab {

/// A linked GLSL program and what is known about it.
struct Kernel {
    std::vector<GlslSource> stages;
    gl::Program program;
    Reflection reflection;
    std::vector<Location> loops; ///< The guarded ones, by number.
    Diagnostics notes;

    /// Where a name first appears in the user's text.
    Location locate(std::string_view name) const;
    /// Whether a uniform has a value in its declaration.
    bool hasInitialiser(std::string_view name) const;
};

/// The macros that every kernel gets on this device.
Defines deviceDefines(const DeviceInfo& device);

/// Compiles kernels, and keeps the recent ones so that a reload compiles only what changed.
class KernelLibrary {
public:
    explicit KernelLibrary(const DeviceInfo& device) : device_(device) {}

    /// A fragment stage alone gets a vertex stage that covers the target. Throws the compilers' errors.
    std::shared_ptr<const Kernel> get(std::vector<GlslSource> stages, bool guard);
    std::shared_ptr<const cl::Program> get(cl::Queue& queue, const MappedSource& source, bool guard);
    /// Lets go of old kernels. Those that a build holds live on.
    void trim();

private:
    /// By their text, the latest first.
    template <class Compiled>
    using Recent = std::list<std::pair<std::string, std::shared_ptr<const Compiled>>>;

    std::shared_ptr<const Kernel> compile(std::vector<GlslSource> stages, bool guard) const;

    const DeviceInfo& device_;
    Recent<Kernel> kernels_;
    Recent<cl::Program> programs_;
};

} // namespace gpulab
