#pragma once

#include "compiler/shader.h"
#include "device/device.h"

namespace gpulab {

/// The milliseconds that a frame would show for a pass with an empty kernel; 0 if unknown. Not during a
/// frame.
double measureLaunchCost(Device& device, Language language);

} // namespace gpulab
