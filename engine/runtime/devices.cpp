#include "runtime/devices.h"

#include "base/platform/platform.h"
#include "compiler/clang/clang.h"
#include "device/model/model_gpu.h"
#include "runtime/launch_cost.h"

#include <utility>

namespace gpulab {

namespace {

bool namesVirtualGpu(const std::string& wanted) {
    return toLower(wanted) == virtualDeviceName || toLower(wanted) == toLower(virtualGpuInfo().name);
}

} // namespace

Devices::Devices(std::string wanted) : wanted_(std::move(wanted)), wantsVirtual_(namesVirtualGpu(wanted_)) {
    if (wantsVirtual_) {
        wanted_ = "software"; // For what the virtual GPU cannot run.
        chosen_ = &virtualGpu();
        return;
    }
    try {
        chosen_ = &openGl();
    } catch (const Error&) {
        if (!wanted_.empty() && wanted_ != "software")
            throw;
        chosen_ = &virtualGpu();
    }
}

Devices::Devices(const sim::Card& card, std::string wanted)
    : wanted_(namesVirtualGpu(wanted) ? "software" : std::move(wanted)), wantsVirtual_(true) {
    auto model = std::make_unique<ModelGpu>(card);
    model_ = model.get();
    model_->onProgress = [this] { onActivity("predicting", {}); };
    chosen_ = keep(std::move(model), virtualGpu_);
}

Device* Devices::keep(std::unique_ptr<Device> device, std::unique_ptr<Device>& slot) {
    slot = std::move(device);
    return slot ? opened_.emplace_back(slot.get()) : nullptr;
}

Device& Devices::virtualGpu() {
    return virtualGpu_ ? *virtualGpu_ : *keep(openVirtualGpu(), virtualGpu_);
}

Device& Devices::openGl() {
    // Beside the virtual GPU, any driver will do.
    return openGl_ ? *openGl_ : *keep(openOpenGl(chosen_ ? "" : wanted_), openGl_);
}

Device* Devices::openCl() {
    const bool hasClang = !clangPath().empty();
    Device* driver = wantsVirtual_ && (hasClang || model_) ? nullptr : openClDriver();
    return driver ? driver : hasClang ? &virtualGpu() : nullptr;
}

Device& Devices::cuda() {
    if (!std::exchange(triedCuda_, true) && wanted_ != "software" && !wantsVirtual_) {
        onActivity("opening the CUDA device", {});
        keep(openCuda(wanted_), cuda_);
    }
    return cuda_ ? *cuda_ : virtualGpu();
}

Device* Devices::openClDriver() {
    if (std::exchange(triedOpenCl_, true))
        return openCl_.get();
    onActivity("opening the OpenCL device", {});
    return keep(openOpenCl(wanted_), openCl_);
}

bool Devices::holdsUpDisplay(const Device& device) const {
    if (&device != openCl_.get() || device.info().software)
        return device.info().drivesDisplay;
    // OpenCL does not tell which GPU it is.
    return info().software ? platform::drivesDisplay("") : info().drivesDisplay;
}

void Devices::checkNotLost(std::string_view action) {
    try {
        if (openGl_)
            openGl_->check(action);
    } catch (const Error& error) {
        if (error.fault() == Fault::Device)
            throw;
    }
}

std::shared_ptr<const Kernel> Devices::ownKernel(StageSource source, Device& device) {
    return kernels_.get(analyser_.analyse({std::move(source)}), device, {.guard = false, .trusted = true});
}

void Devices::learnLaunchCost(Device& device) {
    if (launchCosts_.contains(&device))
        return;
    onActivity("measuring the cost of a launch", {});
    launchCosts_[&device] = measureLaunchCost(device, &device == openCl_.get() ? Language::OpenCl
                                                      : &device == cuda_.get() ? Language::Cuda
                                                                               : Language::Glsl);
}

double Devices::launchCost(const Device& device) const {
    const auto known = launchCosts_.find(&device);
    return known == launchCosts_.end() ? 0 : known->second;
}

const PeakRate& Devices::peakRate() {
    if (!peakRate_) {
        onActivity("measuring the peak rates", {});
        try {
            peakRate_ = measurePeakRate(chosen());
        } catch (const Error& error) {
            if (error.fault() == Fault::Device)
                throw;
            peakRate_.emplace(); // Too little free memory: timings go without their share of the peak.
        }
    }
    return *peakRate_;
}

} // namespace gpulab
