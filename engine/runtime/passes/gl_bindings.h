#pragma once

#include "runtime/kernel_library.h"
#include "runtime/passes/value_source.h"

namespace gpulab {

/// Connects a GLSL kernel's blocks, images and uniforms to the lesson's resources and params, by name.
class GlBindings {
public:
    /// Tells `pass` which resources the kernel uses.
    GlBindings(std::shared_ptr<const Kernel> kernel, Pass& pass, Builder& builder);

    const Kernel& kernel() const { return *kernel_; }
    /// Makes the program current, with everything bound.
    void apply(Frame& frame);
    /// Makes the kernel's writes visible to whatever follows.
    void finish() const;
    bool samples(const Resource& resource) const;
    Location loopPlace(std::size_t number) const;

private:
    struct Member {
        std::vector<Field> scalars;
        ValueSource source;
    };
    struct Block {
        GLuint index = 0;
        bool storage = true;
        Resource* resource = nullptr;
        /// A uniform block with no buffer of its name takes its members one by one, as loose uniforms do.
        std::vector<Member> members;
        std::string bytes;
        gl::Buffer own;
    };
    struct Texture {
        GLint location = -1;
        Resource* resource = nullptr;
        gl::Sampler sampler; ///< None for an image.
        std::optional<Storage> upsideDown;
    };
    struct Uniform {
        const gl::Variable* variable = nullptr;
        ValueSource source;      ///< Empty for one that keeps the value in its declaration.
        std::size_t numbers = 0; ///< How many the source writes.
    };

    void bindBlock(const BlockInfo& info, Builder& builder);
    void bindTexture(const ImageInfo& info, Builder& builder);
    void bindUniform(const gl::Variable& variable, Builder& builder);
    void checkNothingIsLeft(Builder& builder) const;
    void applyBlocks(Frame& frame);

    std::shared_ptr<const Kernel> kernel_;
    Pass& pass_;
    std::vector<Block> blocks_;
    std::vector<Texture> textures_;
    std::vector<Uniform> uniforms_;
    GLuint guardBlock_;
    bool writes_ = false;
};

} // namespace gpulab
