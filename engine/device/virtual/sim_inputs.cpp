#include "device/virtual/sim_inputs.h"

#include "base/text.h"
#include <cstdio>
#include <utility>

namespace gpulab {

sim::LaunchShape shapeOf(const Bindings& bindings, const DispatchSize& grid) {
    const EntryPoint& entry = *grid.entry;
    sim::LaunchShape shape{.symbol = entry.symbol.empty() ? entry.name : entry.symbol,
                           .axes = static_cast<std::uint32_t>(grid.axes)};
    std::ranges::copy(grid.groupSize, shape.groupSize.begin());
    for (const KernelArgument& argument : entry.arguments) {
        const Bindings::Block* block = findNamed(bindings.blocks, argument.name);
        if (argument.kind == KernelArgument::Kind::Local)
            shape.localBytes[argument.name] = block->localBytes;
        else if (block && !block->memory)
            shape.nullArguments.push_back(argument.name);
        else if (block && block->offset > 0)
            shape.addresses[argument.name] = block->offset;
    }
    for (const Bindings::Texture& texture : bindings.textures)
        if (texture.memory->desc().format->channels < 4)
            shape.imagesWithoutAlpha.push_back(texture.name);
    return shape;
}

void printFromKernel(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
}

sim::Raster rasterOf(const Draw& draw) {
    sim::Raster raster{draw.viewport, {INT32_MAX, INT32_MAX}, draw.blend};
    for (const Memory* each : draw.targets)
        for (int axis = 0; axis < 2; ++axis)
            raster.size[axis] = std::min(raster.size[axis], each->desc().shape.sides()[axis]);
    return raster;
}

sim::Dispatch simInputs(const sim::Kernel& kernel, const Bindings& bindings, const Groups& groups,
                        const Draw* draw, const HostBytes& hostBytes) {
    sim::Dispatch dispatch;
    std::ranges::copy(groups, dispatch.groups.begin());
    const auto addImage = [&](const std::string& name, Memory& memory, Sampler sampler = {}) {
        const Shape& shape = memory.desc().shape;
        if (findNamed(kernel.objects, name))
            dispatch.images[name] = {hostBytes(memory),
                                     memory.desc().format,
                                     shape.width,
                                     shape.height,
                                     shape.layers,
                                     sampler.linear,
                                     sampler.wrap,
                                     shape.kind,
                                     memory.desc().levels,
                                     sampler.mipmaps,
                                     sampler.passes.value_or(0)};
    };
    for (const Bindings::Block& block : bindings.blocks)
        if (findNamed(kernel.objects,
                      block.name)) // What a kernel writes to constants is lost with the bindings.
            dispatch.buffers[block.name] =
                block.memory ? hostBytes(*block.memory)
                             : std::span(const_cast<char*>(block.constants.data()), block.constants.size());
    for (const auto& [name, memory, sampler] : bindings.textures)
        addImage(name, *memory, sampler.value_or(Sampler{}));
    for (const Bindings::Uniform& uniform : bindings.uniforms)
        dispatch.uniforms[uniform.name] = bytesOf(uniform);
    if (!draw)
        return dispatch;

    dispatch.raster = rasterOf(*draw);
    dispatch.groups = dispatch.raster.tiles();
    for (std::size_t location = 0; location < draw->targets.size(); ++location)
        addImage(sim::targetName(location), *draw->targets[location]);
    for (auto& [name, image] : dispatch.images)
        if (draw->layer && name == sim::targetName(0))
            image.bytes =
                image.bytes.subspan(image.bytes.size() / std::exchange(image.layers, 1) * *draw->layer);
    return dispatch;
}

} // namespace gpulab
