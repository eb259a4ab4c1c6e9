#pragma once

#include "compiler/clang/clang_front_end.h"
#include "compiler/glsl/glsl_front_end.h"
#include "device/device.h"
#include "runtime/build/kernel_library.h"
#include "runtime/peak_rate.h"
#include "sim/cost/card.h"

namespace gpulab {

class ModelGpu;

/// The devices of this process, and what outlives any one lesson on them.
class Devices {
public:
    /// `wanted` is part of a name, "software" or "virtual". Without OpenGL, the virtual GPU is the default.
    explicit Devices(std::string wanted = "");
    /// For predictions: the model of a card takes the place of both the GPU and the virtual one.
    Devices(const sim::Card& card, std::string wanted);

    /// Where GLSL and HLSL run if they can.
    Device& chosen() { return *chosen_; }
    const DeviceInfo& info() const { return chosen_->info(); }

    /// Null unless these devices predict.
    ModelGpu* model() const { return model_; }
    const std::string& wanted() const { return wanted_; }

    // These open on first use.
    Device& virtualGpu();
    /// Throws if there is none.
    Device& openGl();
    /// Null if there is none.
    Device* openClDriver();
    /// Where OpenCL C runs: on a driver, or else on the virtual GPU. Null if that would need clang, which is
    /// missing.
    Device* openCl();
    /// An NVIDIA card, or else the virtual GPU.
    Device& cuda();
    const std::vector<Device*>& opened() const { return opened_; }

    /// Whether long work there would freeze a screen.
    bool holdsUpDisplay(const Device& device) const;
    /// Throws if a device is lost. `action` continues "while ...".
    void checkNotLost(std::string_view action);

    GlslAnalyser& analyser() { return analyser_; }
    ClangCache& clangCache() { return clangCache_; }
    KernelLibrary& kernels() { return kernels_; }
    /// One of gpulab's own, whose loops need no guard.
    std::shared_ptr<const Kernel> ownKernel(StageSource source, Device& device);
    /// Of the chosen device, measured on first use.
    const PeakRate& peakRate();
    /// Not during a frame. It measures each device only once.
    void learnLaunchCost(Device& device);
    /// In milliseconds; 0 until it is learnt.
    double launchCost(const Device& device) const;

    /// Told of each step before it starts, so that a crash or a hang can be laid at its door.
    std::function<void(const std::string& activity, const Location& where)> onActivity = [](auto&&, auto&&) {
    };

private:
    Device* keep(std::unique_ptr<Device> device, std::unique_ptr<Device>& slot);

    std::string wanted_;
    std::unique_ptr<Device> openGl_, virtualGpu_, openCl_, cuda_;
    bool wantsVirtual_ = false, triedOpenCl_ = false, triedCuda_ = false;
    std::vector<Device*> opened_;
    Device* chosen_ = nullptr;
    ModelGpu* model_ = nullptr;
    GlslAnalyser analyser_;
    ClangCache clangCache_;
    KernelLibrary kernels_;
    std::optional<PeakRate> peakRate_;
    std::map<const Device*, double> launchCosts_;
};

} // namespace gpulab
