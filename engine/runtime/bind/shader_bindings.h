#pragma once

#include "runtime/bind/value_source.h"
#include "runtime/build/kernel.h"

namespace gpulab {

/// Connects a GLSL or HLSL kernel's blocks, textures and uniforms to the lesson's resources and params, by
/// name. It does so once, from reflection, and then gives Bindings that any device can take.
class ShaderBindings {
public:
    /// Tells `pass` which resources the kernel uses. `node` numbers it among the pass's kernels.
    ShaderBindings(std::shared_ptr<const Kernel> kernel, Pass& pass, Builder& builder, std::size_t node = 0);

    const Kernel& kernel() const { return *kernel_; }
    /// The same shader, on another device.
    void replaceKernel(std::shared_ptr<const Kernel> kernel) { kernel_ = std::move(kernel); }

    /// With the present values, and the resources' memory on the kernel's device.
    Bindings resolve(Frame& frame);
    /// Before each dispatch or draw: adds where it prints.
    void addPrinting(Frame& frame, Bindings& bindings) const;

    bool writes() const { return writes_; }
    bool samples(const Resource& resource) const;

private:
    struct Member {
        std::vector<Field> scalars;
        ValueSource source;
    };
    struct Block {
        std::string name;
        Resource* resource = nullptr;
        /// A uniform block with no buffer of its name takes its members one by one, as loose uniforms do.
        std::vector<Member> members;
        std::size_t size = 0;
    };
    struct Texture {
        std::string name;
        std::vector<Resource*> levels;
        std::optional<Sampler> sampler;
        bool flips = false;
        std::optional<Storage> copy; ///< What the kernel gets in their place: all levels in one texture.
    };
    struct Uniform {
        Bindings::Uniform declared; ///< With the value in its declaration.
        ValueSource source;         ///< Empty if it keeps that.
    };

    void bindBlock(const BlockInfo& info, Builder& builder);
    void bindConstants(const BlockInfo& info, Builder& builder);
    void bindTexture(const ImageInfo& info, Builder& builder);
    Texture& addTexture(const ImageInfo& info, Resource& resource, Builder& builder);
    void bindUniform(const PipelineVariable& variable, Builder& builder);
    void bindDropped(Builder& builder);

    std::shared_ptr<const Kernel> kernel_;
    Pass& pass_;
    std::uint32_t tag_;
    std::vector<Block> blocks_;
    std::vector<Texture> textures_;
    std::vector<Uniform> uniforms_;
    bool writes_ = false;
};

} // namespace gpulab
