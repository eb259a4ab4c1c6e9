#pragma once

#include "base/sources.h"
#include "device/cl/program.h"
#include "device/device_info.h"
#include "runtime/build/kernel.h"

#include <list>
#include <memory>

namespace gpulab {

/// What a draw pass asks of its program beyond the text.
struct LinkOptions {
    bool zeroOutputs = false;
    Names varyings; ///< For transform feedback.
};

constexpr std::string_view glslangAloneRejects =
    "this driver runs the kernel, but glslang rejects it, so other drivers may too: ";

/// The macros that every kernel gets on this device.
Defines deviceDefines(const DeviceInfo& device);

/// Compiles kernels, and keeps the recent ones so that a reload compiles only what changed.
class KernelLibrary {
public:
    explicit KernelLibrary(const DeviceInfo& device) : device_(device) {}

    /// A fragment stage alone gets a vertex stage that covers the target, and a vertex stage without
    /// a fragment stage gets an empty one. Throws the compilers' errors.
    /// Programs are kept by their text alone, so lines that have only moved cost no compiling.
    std::shared_ptr<Kernel> get(std::vector<StageSource> stages, bool guard, const LinkOptions& options = {});
    std::shared_ptr<const cl::Program> get(cl::Queue& queue, const MappedSource& source, bool guard);
    /// Lets go of old kernels. Those that a build holds live on.
    void trim();
    /// How many GL programs it has compiled.
    std::size_t compilations() const { return compilations_; }

private:
    /// By their text, the latest first.
    template <class Compiled>
    using Recent = std::list<std::pair<std::string, std::shared_ptr<const Compiled>>>;

    std::shared_ptr<const Kernel> compile(const std::vector<StageSource>& given, bool guard,
                                          const LinkOptions& options) const;

    const DeviceInfo& device_;
    Recent<Kernel> kernels_; ///< Their places are lines of their own text.
    Recent<cl::Program> programs_;
    std::size_t compilations_ = 0;
};

} // namespace gpulab
