#include "runtime/bind/shader_bindings.h"
#include "runtime/build/builder.h"

// What the simulator needs to know of a kernel's bindings.
namespace gpulab {

void ShaderBindings::prepareSimulation(Builder& builder) {
    const auto add = [&](const std::string& name, const Names& names, bool isTexture) {
        if (const ResourceSpec* spec = builder.findResource(pass_.spec(), names);
            spec && spec->isTexture == isTexture)
            resources_.push_back({name, &builder.resource(spec->name), spec});
    };
    for (const BlockInfo& block : kernel_->reflection.blocks)
        if (!block.name.starts_with("gpulab_"))
            add(block.name, kernel_->bindingNames(block), false);
    for (const ImageInfo& image : kernel_->reflection.images)
        add(image.name, {kernel_->userName(image.name)}, true);

    if (kernel_->interfaces.empty())
        return;
    for (const InterfaceVariable& uniform : kernel_->interfaces.back().uniforms) {
        const std::optional<Layout> layout = layoutOfType(uniform.typeName);
        if (!layout || uniform.name.starts_with("gpulab_") ||
            findNamed(kernel_->program->uniforms(), uniform.name))
            continue;
        const std::vector<Field> scalars = scalarsOf(*layout);
        try {
            if (const ValueSource source =
                    findValue(kernel_->userName(uniform.name), scalars.size(), {}, pass_.spec(), builder))
                droppedUniforms_.push_back({uniform.name, scalars[0].scalar, scalars.size(), source});
        } catch (const Error&) {
            continue; // A value that does not fit is no error on the driver either.
        }
    }
}

std::vector<ShaderBindings::Bound> ShaderBindings::bound() const {
    std::vector<Bound> all = resources_;
    for (const Block& block : blocks_)
        if (block.own)
            all.push_back({.name = block.name, .bytes = block.bytes});
    return all;
}

} // namespace gpulab
