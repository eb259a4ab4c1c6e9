#pragma once

#include "runtime/bind/value_source.h"
#include "runtime/build/kernel_library.h"

namespace gpulab {

/// Connects a GLSL kernel's blocks, images and uniforms to the lesson's resources and params, by name.
class ShaderBindings {
public:
    /// Tells `pass` which resources the kernel uses. `node` numbers it among the pass's kernels.
    ShaderBindings(std::shared_ptr<const Kernel> kernel, Pass& pass, Builder& builder, std::size_t node = 0);

    const Kernel& kernel() const { return *kernel_; }
    /// Makes the program current, with everything bound.
    void apply(Frame& frame);
    /// The same for less, when the program still has the values that `apply` gave it.
    void resume(Frame& frame);
    /// Makes the kernel's writes visible to whatever follows.
    void finish() const;
    bool writes() const { return writes_; }
    bool samples(const Resource& resource) const;
    Location loopLocation(std::size_t number) const;

    /// A block or a texture by its GLSL name, and what it stands for after `apply`.
    struct Bound {
        std::string name;
        Resource* resource = nullptr;
        const ResourceSpec* spec = nullptr; ///< A texture's.
        std::string bytes;                  ///< Of a uniform block without a resource.
    };
    /// The driver drops what cannot change the results, but the simulator runs every line.
    struct DroppedUniform {
        std::string name;
        Scalar scalar = Scalar::F32;
        std::size_t numbers = 0;
        ValueSource source;
    };
    std::vector<Bound> bound() const;
    const std::vector<DroppedUniform>& droppedUniforms() const { return droppedUniforms_; }

private:
    struct Member {
        std::vector<Field> scalars;
        ValueSource source;
    };
    struct Block {
        GLuint index = 0;
        bool storage = true;
        GLuint slot = 0;
        Resource* resource = nullptr;
        /// A uniform block with no buffer of its name takes its members one by one, as loose uniforms do.
        std::vector<Member> members;
        std::string bytes;
        gl::Buffer own;
        std::string name;
    };
    struct Texture {
        GLint location = -1;
        Resource* resource = nullptr;
        gl::Sampler sampler; ///< None for an image.
        std::optional<Storage> upsideDown;
        GLint unit = 0;
    };
    struct Uniform {
        const gl::Variable* variable = nullptr;
        ValueSource source;      ///< Empty for one that keeps the value in its declaration.
        std::size_t numbers = 0; ///< How many the source writes.
    };

    void bindBlock(const BlockInfo& info, Builder& builder);
    void bindTexture(const ImageInfo& info, Builder& builder);
    void bindUniform(const gl::Variable& variable, Builder& builder);
    void prepareSimulation(Builder& builder);
    void numberSlots();
    void fillBlock(Block& block, const LessonScope& scope) const;

    std::shared_ptr<const Kernel> kernel_;
    Pass& pass_;
    std::vector<Block> blocks_;
    std::vector<Texture> textures_;
    std::vector<Uniform> uniforms_;
    std::vector<Bound> resources_; ///< This and the next are filled only for the simulator.
    std::vector<DroppedUniform> droppedUniforms_;
    GLuint guardBlock_;
    GLuint guardSlot_ = 0;
    std::size_t guardTag_;
    bool writes_ = false;
};

} // namespace gpulab
