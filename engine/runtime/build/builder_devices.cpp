// The Builder's part in sending passes to the virtual GPU for what the lesson says, rather than for their
// code.
#include "lesson/pass_language.h"
#include "runtime/build/builder.h"

#include <fmt/format.h>

namespace gpulab {

void Builder::assignToVirtualGpu(const std::vector<PassSpec>& specs, const std::string& why) {
    for (const PassSpec& spec : specs) {
        whyVirtual_[&spec] = why.empty() ? whyVirtualFor(spec.when, devices_.info()) : why;
        if (const auto* loop = std::get_if<LoopSpec>(&spec.kind))
            assignToVirtualGpu(loop->passes, whyVirtual_[&spec]);
    }
}

std::string Builder::whyTooLarge(const PassSpec& spec) {
    std::string why;
    const auto look = [&](const Kernel& kernel, const ResourceSpec* found, bool isStorageBlock) {
        if (!found || !why.empty())
            return;
        const DeviceInfo& device = kernel.device->info();
        const ResourceDesc& desc = resource(found->name).desc();
        if (!fitsOn(device, desc))
            why =
                fmt::format("{} is {}, and the driver's textures have at most {} texels a side and {} layers",
                            found->name, desc.describe(), formatCount(device.maxTextureSide),
                            formatCount(device.maxLayers));
        else if (isStorageBlock && desc.shape.bytes() > device.maxStorageBlockBytes)
            why = fmt::format("{} takes {}, and the driver's storage blocks hold at most {}", found->name,
                              formatBytes(desc.shape.bytes()), formatBytes(device.maxStorageBlockBytes));
        if (!why.empty() && (!kernel.couldBeVirtual() || !kernel.spirv))
            failInput(found->where, why);
    };
    for (const Kernel* kernel : shadersOf(spec)) {
        for (const BlockInfo& block : kernel->reflection.blocks)
            if (contains(kernel->pipeline->blocks, block.name))
                look(*kernel, findResource(spec, kernel->bindingNames(block)), block.storage);
        for (const PipelineVariable& texture : kernel->pipeline->textures)
            look(*kernel, findResource(spec, {kernel->userName(texture.name)}), false);
        if (const auto* draw = std::get_if<DrawSpec>(&spec.kind)) {
            look(*kernel, findNamed(lesson().resources, draw->depth.text), false);
            for (const Word& target : draw->targets)
                look(*kernel, findNamed(lesson().resources, target.text), false);
        }
    }
    return why;
}

void Builder::moveOversizedPasses() {
    for (const PassSpec* spec : kernelPasses(lesson().passes))
        if (const std::string why = whyTooLarge(*spec); !why.empty()) {
            whyVirtual_[spec] = why;
            kernels_.erase(spec);
            graphs_.erase(spec);
        }
}

} // namespace gpulab
