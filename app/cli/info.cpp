#include "base/paths.h"
#include "cli/commands.h"
#include "lesson/lesson.h"

namespace gpulab {
namespace {

Json toJson(const DeviceInfo& device, bool chosen) {
    Json json = Json::object().set("name", device.name).set("chosen", chosen).set("vendor", device.vendor);
    json.set("version", device.version)
        .set("software", device.software)
        .set("virtual", device.isVirtual)
        .set("features", Json::arrayOf(device.features));
    json.set("subgroup_size", device.subgroupSize).set("max_groups", Json::arrayOf(device.maxGroups));
    json.set("max_group_threads", device.maxGroupThreads).set("max_shared_bytes", device.maxSharedBytes);
    return json.set("max_storage_block_bytes", device.maxStorageBlockBytes)
        .set("max_texture_side", device.maxTextureSide);
}

Json computeJson(const DeviceInfo& device) {
    return Json::object()
        .set("name", device.name)
        .set("version", device.version)
        .set("gpu", !device.software)
        .set("units", device.units)
        .set("max_group_threads", device.maxGroupThreads)
        .set("max_local_bytes", device.maxSharedBytes)
        .set("max_buffer_bytes", device.maxStorageBlockBytes);
}

void print(const DeviceInfo& device, bool chosen) {
    fmt::print("\n{}{}{}\n", device.name,
               device.isVirtual  ? ", on the CPU"
               : device.software ? ", a software renderer"
                                 : "",
               chosen ? " (chosen)" : "");
    const auto row = [](const char* label, const std::string& value) {
        fmt::print("  {:<18} {}\n", label, value);
    };
    row("version", device.version);
    row("GPULAB_HAS_", join(device.features, " "));
    row("subgroup size", device.subgroupSize ? std::to_string(device.subgroupSize) : "no subgroups");
    row("groups", fmt::format("{} x {} x {}", device.maxGroups[0], device.maxGroups[1], device.maxGroups[2]));
    row("threads per group", formatCount(device.maxGroupThreads));
    row("shared memory", formatBytes(device.maxSharedBytes));
    row("storage block", formatBytes(device.maxStorageBlockBytes));
    row("texture side", formatCount(device.maxTextureSide));
    if (device.cappedLoops)
        row("loop iterations", "65,535");
}

} // namespace

Fault infoCommand(const Options& options) {
    const JobResult result = Worker(options.device).run({Job::Kind::ListDevices});
    if (!options.json)
        fmt::print("gpulab {}, lesson format {}\nlessons: {}\nyour copies: {}\n", version(), lessonFormat,
                   shippedPath("lessons"), userDataPath("workspace"));
    Json devices = Json::array();
    for (const DeviceInfo& device : result.devices) {
        devices.add(toJson(device, device.name == result.benchmark.device));
        if (!options.json)
            print(device, device.name == result.benchmark.device);
    }
    if (!options.json)
        fmt::print("\nOpenCL: {}\n",
                   result.openCl
                       ? fmt::format("{}\n  {}; {} compute units; {} of local memory", result.openCl->name,
                                     result.openCl->version, result.openCl->units,
                                     formatBytes(result.openCl->maxSharedBytes))
                       : "no device (on Debian, install pocl-opencl-icd or clang)");
    if (!options.json)
        fmt::print("\nCUDA: {}\n",
                   result.cuda ? result.cuda->name : "needs clang (on Debian, install clang)");
    if (options.json)
        printJson(Json::object()
                      .set("version", version())
                      .set("lesson_format", lessonFormat)
                      .set("devices", devices)
                      .set("opencl", result.openCl ? computeJson(*result.openCl) : Json())
                      .set("cuda", result.cuda ? computeJson(*result.cuda) : Json()));
    printDiagnostics(result.diagnostics);
    return result.fault;
}

} // namespace gpulab
