#include "device/device_info.h"

namespace gpulab {

std::optional<std::size_t> chooseDevice(const std::vector<DeviceInfo>& devices, const std::string& wanted) {
    const auto rank = [&](std::size_t i) {
        return std::pair(!devices[i].software, devices[i].ownMemoryBytes);
    };
    std::optional<std::size_t> best;
    for (std::size_t i = 0; i < devices.size(); ++i) {
        const bool named = toLower(devices[i].name).find(toLower(wanted)) != std::string::npos ||
                           (wanted == "software" && devices[i].software);
        if (named && (!best || rank(i) > rank(*best)))
            best = i;
    }
    return best;
}

} // namespace gpulab
