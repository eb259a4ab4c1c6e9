#include "device/device.h"

#include "base/wrapping.h"

namespace gpulab {

void Device::dispatchIndirect(const Pipeline& pipeline, const Bindings& bindings, const Memory& counts,
                              std::size_t offset) {
    dispatch(pipeline, bindings, {readGroups(counts, offset)});
}

void Device::draw(const Pipeline&, const Bindings&, const Draw&) {
    throw std::logic_error("this device does not draw");
}

std::unique_ptr<PrimitiveCounter> Device::createCounter() {
    throw std::logic_error("this device does not draw primitives");
}

std::string bytesOf(const Bindings::Uniform& uniform) {
    const Scalar scalar = uniform.scalar;
    std::string bytes(uniform.numbers.size() * sizeOf(scalar), '\0');
    for (std::size_t i = 0; i < uniform.numbers.size(); ++i)
        storeWrapping(scalar, &bytes[i * sizeOf(scalar)],
                      scalar == Scalar::Bool ? uniform.numbers[i] != 0 : uniform.numbers[i]);
    return bytes;
}

Groups readGroups(const Memory& counts, std::size_t offset) {
    std::array<std::uint32_t, 3> words{};
    counts.download(reinterpret_cast<char*>(words.data()), offset, sizeof words);
    return {words[0], words[1], words[2]};
}

double medianMs(Device& device, std::size_t runs, Barrier barrier, const std::function<void()>& work) {
    std::vector<double> times(runs);
    Stopwatch& stopwatch = device.stopwatch();
    stopwatch.reset();
    for (std::size_t run = 0; run < runs; ++run) {
        stopwatch.resume();
        work();
        device.barrier(barrier);
        stopwatch.lap(run);
    }
    stopwatch.collect(times);
    std::ranges::sort(times);
    return times[runs / 2];
}

Defines macrosOf(const DeviceInfo& device) {
    Defines macros{{"GPULAB", "1"}};
    for (const std::string& feature : device.features)
        macros["GPULAB_HAS_" + feature] = "1";
    if (device.subgroupSize > 0)
        macros["GPULAB_SUBGROUP_SIZE"] = std::to_string(device.subgroupSize);
    if (device.software)
        macros["GPULAB_SOFTWARE"] = "1";
    return macros;
}

} // namespace gpulab
