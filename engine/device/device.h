#pragma once

#include "compiler/front_end.h"
#include "device/commands.h"
#include "device/device_info.h"
#include "device/pipeline.h"
#include "device/stopwatch.h"

#include <functional>

namespace gpulab {

/// What has to see the kernels' writes so far, and to wait for their reads.
enum class Barrier { Kernels, IndirectKernels, Everything };

/// What the loop guard has cut short.
struct StoppedLoop {
    std::uint32_t tag = 0;  ///< From the Bindings.
    std::size_t number = 0; ///< From 1.
};

/// Something that runs kernels: a driver for OpenGL, OpenCL or CUDA, or the virtual GPU. It knows no lesson
/// and checks nothing. Commands run in order, perhaps later. It must outlive all that it makes.
class Device {
public:
    virtual ~Device() = default;

    virtual const DeviceInfo& info() const = 0;
    virtual Capabilities capabilities() = 0;

    /// False for a texture format that it lacks.
    virtual bool hasFormatOf(const ResourceDesc&) const { return true; }
    /// `label` is for messages.
    virtual std::unique_ptr<Memory> create(const ResourceDesc& desc, const std::string& label) = 0;
    /// Adds the compiler's messages to `diagnostics`. Null if it refuses.
    virtual std::shared_ptr<const Pipeline> build(const PipelineDesc& desc, Diagnostics& diagnostics) = 0;

    /// The compiler's errors for a stage that lacks the others to be built with.
    virtual Diagnostics compileAlone(const StageSource&) { return {}; }

    virtual void dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) = 0;
    /// Three words at that offset count the groups.
    virtual void dispatchIndirect(const Pipeline& pipeline, const Bindings& bindings, const Memory& counts,
                                  std::size_t offset);
    virtual void barrier(Barrier) {}

    // Only for a device that builds pipelines of such stages.
    virtual void draw(const Pipeline& pipeline, const Bindings& bindings, const Draw& draw);
    virtual std::unique_ptr<PrimitiveCounter> createCounter();

    virtual Stopwatch& stopwatch() = 0;
    /// Waits for all commands. It never throws.
    virtual void finish() {}
    /// Throws if a command failed, memory ran out or the device was lost. `action` continues "while ...".
    virtual void check(std::string_view /*action*/, const Location& = {}) {}

    /// From now on, guarded loops are stopped after so many seconds.
    virtual void watch(double seconds) = 0;
    /// Once no kernel runs.
    virtual void stopWatching() = 0;
    /// A quick look, which may miss what `takeStoppedLoop` finds.
    virtual bool hasStoppedLoop() const = 0;
    /// After `finish`.
    virtual std::optional<StoppedLoop> takeStoppedLoop() = 0;
};

Groups readGroups(const Memory& counts, std::size_t offset = 0);

/// Times each run with its barrier. It resets the stopwatch, so not during a frame.
double medianMs(Device& device, std::size_t runs, Barrier barrier, const std::function<void()>& work);

/// The macros that every GLSL or HLSL kernel gets on this device.
Defines macrosOf(const DeviceInfo& device);

/// `wanted` is part of a device's name, or "software". Throws if there is none.
std::unique_ptr<Device> openOpenGl(const std::string& wanted);
/// Call it while none is open.
std::vector<DeviceInfo> listOpenGl();
/// Prints the OpenGL driver's live objects, if GPULAB_GL_DEBUG asks for them.
void reportOpenGlObjects();

/// The device whose name holds `wanted`; for "software", a CPU; otherwise a GPU, a discrete one first.
/// Null if there is no device at all.
std::unique_ptr<Device> openOpenCl(const std::string& wanted);

/// The NVIDIA card whose name holds `wanted`, or else the first. Null if there is none.
std::unique_ptr<Device> openCuda(const std::string& wanted);
/// By default it uses every core.
std::unique_ptr<Device> openVirtualGpu(std::size_t cores = 0);
DeviceInfo virtualGpuInfo();

} // namespace gpulab
