#include "runtime/bind/shader_bindings.h"

#include "base/wrapping.h"
#include "runtime/bind/binding_checks.h"
#include "runtime/build/builder.h"
#include "runtime/debug/printer.h"
#include "runtime/frame.h"

namespace gpulab {
namespace {

gl::Sampler makeSampler(const ResourceSpec& spec, Scalar stored, bool shadow) {
    auto sampler = gl::create<gl::Sampler>(glCreateSamplers);
    const GLint filter =
        isInteger(stored) || spec.filter == ResourceSpec::Filter::Nearest ? GL_NEAREST : GL_LINEAR;
    const GLint wrap = std::array{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT,
                                  GL_CLAMP_TO_BORDER}[static_cast<int>(spec.wrap)];
    glSamplerParameteri(sampler.get(), GL_TEXTURE_MIN_FILTER, filter);
    glSamplerParameteri(sampler.get(), GL_TEXTURE_MAG_FILTER, filter);
    glSamplerParameteri(sampler.get(), GL_TEXTURE_WRAP_S, wrap);
    glSamplerParameteri(sampler.get(), GL_TEXTURE_WRAP_T, wrap);
    if (shadow)
        glSamplerParameteri(sampler.get(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    return sampler;
}

/// A driver cuts an array short after the last element that the kernel uses.
std::size_t declaredNumbers(const gl::Variable& variable, const Kernel& kernel) {
    for (const StageInterface& stage : kernel.interfaces)
        if (const InterfaceVariable* declared = findNamed(stage.uniforms, variable.name))
            return declared->components;
    return glGetUniformLocation(kernel.program->name(), (variable.name + "[0]").c_str()) >= 0
               ? SIZE_MAX
               : variable.numbers();
}

} // namespace

ShaderBindings::ShaderBindings(std::shared_ptr<const Kernel> kernel, Pass& pass, Builder& builder,
                               std::size_t node)
    : kernel_(std::move(kernel)), pass_(pass),
      guardBlock_(
          glGetProgramResourceIndex(kernel_->program->name(), GL_SHADER_STORAGE_BLOCK, guardBlockName)),
      guardTag_(pass.index() + node * builder.passCount()) {
    refuseUnbindable(*kernel_);
    for (const BlockInfo& block : kernel_->reflection.blocks)
        if (!block.name.starts_with("gpulab_"))
            bindBlock(block, builder);
    for (const ImageInfo& image : kernel_->reflection.images)
        bindTexture(image, builder);
    for (const gl::Variable& uniform : kernel_->program->uniforms())
        if (!uniform.name.starts_with("gpulab_"))
            bindUniform(uniform, builder);
    numberSlots();
    if (builder.simulated())
        prepareSimulation(builder);
}

void ShaderBindings::bindBlock(const BlockInfo& info, Builder& builder) {
    const GLenum list = info.storage ? GL_SHADER_STORAGE_BLOCK : GL_UNIFORM_BLOCK;
    Block block{glGetProgramResourceIndex(kernel_->program->name(), list, info.name.c_str()), info.storage};
    block.name = info.name;
    const bool used = info.access.reads || info.access.writes;
    const Names names = kernel_->bindingNames(info);
    const bool known = builder.findResource(pass_.spec(), names) != nullptr;
    if (block.index == GL_INVALID_INDEX || (!used && !known))
        return;
    const Location where = kernel_->locate(info.name);

    if (!info.storage && !known) {
        for (const Layout& layout : info.layout.children) {
            Member& member = block.members.emplace_back(Member{scalarsOf(layout)});
            for (Field& scalar : member.scalars)
                scalar.offset += layout.offset;
            member.source = findValue(layout.name, layout, kernel_->isHlsl(), kernel_->locate(layout.name),
                                      pass_.spec(), builder);
            if (!member.source)
                failNoValue(layout.name, kernel_->locate(layout.name), pass_.spec(), builder);
        }
        block.bytes.resize((info.layout.size + 15) / 16 * 16);
        block.own = gl::create<gl::Buffer>(glCreateBuffers);
        glNamedBufferData(block.own.get(), static_cast<GLsizeiptr>(block.bytes.size()), block.bytes.data(),
                          GL_STREAM_DRAW);
        blocks_.push_back(std::move(block));
        return;
    }

    Resource& resource = builder.bind(pass_.spec(), names, false, where);
    const std::size_t bytes = resource.shape().bytes();
    if (const std::size_t most = builder.device().info().maxStorageBlockBytes; info.storage && bytes > most)
        failInput(
            findNamed(builder.lesson().resources, resource.name())->where,
            fmt::format(
                "{} takes {}, and a storage block on this device holds at most {}: use at most {} elements",
                resource.name(), formatBytes(bytes), formatBytes(most),
                formatCount((most - resource.shape().headerBytes()) / resource.shape().element.size)));
    if (bytes < info.layout.size)
        failInput(where, fmt::format("the block {} needs {} bytes, but {} ({}) has only {}",
                                     kernel_->userName(info.name), info.layout.size, resource.name(),
                                     resource.desc().describe(), bytes));
    if (!info.raw)
        builder.checkBuffer(pass_.spec(),
                            {kernel_->isHlsl() ? BufferUse::Language::Hlsl : BufferUse::Language::Glsl,
                             names.back(), where, info.shape()},
                            resource);
    pass_.noteUse(resource, info.access.reads, info.access.writes, Place::Gl);
    writes_ |= info.access.writes;
    block.resource = &resource;
    blocks_.push_back(std::move(block));
}

void ShaderBindings::bindTexture(const ImageInfo& info, Builder& builder) {
    Texture texture{glGetUniformLocation(kernel_->program->name(), info.name.c_str())};
    if (texture.location < 0)
        return;
    const Location where = kernel_->locate(info.name);
    Resource& resource = builder.bind(pass_.spec(), {kernel_->userName(info.name)}, true, where);
    builder.report(checkTexture(info, resource, *kernel_, where));
    texture.resource = &resource;
    if (info.sampled)
        texture.sampler = makeSampler(*findNamed(builder.lesson().resources, resource.name()),
                                      resource.shape().element.scalar, info.shadow);
    if (info.sampled && kernel_->stages.back().shadertoy && !info.layered)
        texture.upsideDown.emplace(resource.storage().sibling()).allocate(Place::Gl);
    pass_.noteUse(resource, info.access.reads, info.access.writes, Place::Gl);
    writes_ |= info.access.writes;
    textures_.push_back(std::move(texture));
}

void ShaderBindings::bindUniform(const gl::Variable& variable, Builder& builder) {
    const std::string root = variable.name.substr(0, variable.name.find_first_of(".["));
    const Location where = kernel_->locate(root);
    const std::string name = kernel_->userName(variable.name);
    std::size_t numbers = variable.numbers();
    if (const NamedValues* set = findNamed(pass_.spec().set, name); set && set->values.size() > numbers)
        numbers = std::max(numbers, std::min(set->values.size(), declaredNumbers(variable, *kernel_)));
    const Layout* hlsl = kernel_->hlslLayoutOf(name);
    const bool hasMatrix = hlsl && !std::ranges::is_sorted(positionsByColumn(*hlsl));
    if (hasMatrix)
        numbers = scalarsOf(*hlsl).size();
    const ValueSource source = hasMatrix
                                   ? findValue(name, *hlsl, true, where, pass_.spec(), builder)
                                   : findValue(name, numbers, where, pass_.spec(), builder, variable.scalar);
    if (!source && !kernel_->hasInitialiser(root))
        failNoValue(name, where, pass_.spec(), builder);
    uniforms_.push_back({&variable, source, numbers});
}

void ShaderBindings::numberSlots() {
    GLuint uniformSlot = 0;
    for (Block& block : blocks_)
        block.slot = block.storage ? guardSlot_++ : uniformSlot++;
    GLint samplerUnit = 0;
    GLint imageUnit = 0;
    for (Texture& texture : textures_)
        texture.unit = texture.sampler ? samplerUnit++ : imageUnit++;
}

void ShaderBindings::fillBlock(Block& block, const LessonScope& scope) const {
    std::string bytes = block.bytes;
    for (const Member& member : block.members) {
        std::vector<double> numbers(member.scalars.size());
        member.source(scope, numbers.data());
        for (std::size_t i = 0; i < numbers.size(); ++i)
            storeWrapping(member.scalars[i].scalar, &bytes[member.scalars[i].offset], numbers[i]);
    }
    if (bytes != block.bytes)
        glNamedBufferData(block.own.get(), static_cast<GLsizeiptr>(bytes.size()), bytes.data(),
                          GL_STREAM_DRAW);
    block.bytes = std::move(bytes);
}

void ShaderBindings::resume(Frame& frame) {
    glUseProgram(kernel_->program->name());
    for (const Block& block : blocks_) {
        const GLuint buffer = block.own ? block.own.get() : block.resource->storage().gl().name();
        if (block.storage)
            glBindBufferRange(GL_SHADER_STORAGE_BUFFER, block.slot, buffer, 0,
                              static_cast<GLsizeiptr>(block.resource->shape().bytes()));
        else
            glBindBufferBase(GL_UNIFORM_BUFFER, block.slot, buffer);
    }
    if (guardBlock_ != GL_INVALID_INDEX)
        glBindBufferBase(GL_SHADER_STORAGE_BUFFER, guardSlot_, frame.device().guard().name());
    if (kernel_->prints)
        frame.printer()->bind(*kernel_, pass_, guardSlot_ + 1);
    for (Texture& texture : textures_) {
        const GLuint name =
            (texture.upsideDown ? *texture.upsideDown : texture.resource->storage()).gl().name();
        const ResourceDesc& form = texture.resource->desc();
        if (texture.sampler) {
            glBindTextureUnit(texture.unit, name);
            glBindSampler(texture.unit, texture.sampler.get());
        } else {
            glBindImageTexture(texture.unit, name, 0, form.layered, 0, GL_READ_WRITE, form.format->glFormat);
        }
    }
}

void ShaderBindings::apply(Frame& frame) {
    const gl::Program& program = *kernel_->program;
    for (Block& block : blocks_) {
        fillBlock(block, frame.scope());
        (block.storage ? glShaderStorageBlockBinding : glUniformBlockBinding)(program.name(), block.index,
                                                                              block.slot);
    }
    if (guardBlock_ != GL_INVALID_INDEX) {
        glShaderStorageBlockBinding(program.name(), guardBlock_, guardSlot_);
        program.set(guardPassUniform, {static_cast<double>(guardTag_)});
    }
    for (Texture& texture : textures_) {
        if (texture.upsideDown)
            frame.untimed(
                [&] { texture.upsideDown->gl().copyUpsideDownFrom(texture.resource->storage().gl()); });
        glProgramUniform1i(program.name(), texture.location, texture.unit);
    }
    resume(frame);

    std::vector<double> numbers;
    for (const Uniform& uniform : uniforms_) {
        numbers = uniform.variable->initial;
        numbers.resize(uniform.numbers);
        if (uniform.source)
            uniform.source(frame.scope(), numbers.data());
        program.set(*uniform.variable, numbers.data());
    }
}

void ShaderBindings::finish() const {
    if (writes_)
        glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                        GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                        GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_ELEMENT_ARRAY_BARRIER_BIT |
                        GL_FRAMEBUFFER_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT |
                        GL_TEXTURE_UPDATE_BARRIER_BIT | GL_TRANSFORM_FEEDBACK_BARRIER_BIT |
                        GL_QUERY_BUFFER_BARRIER_BIT);
}

bool ShaderBindings::samples(const Resource& resource) const {
    return std::any_of(textures_.begin(), textures_.end(), [&](const Texture& texture) {
        return texture.resource == &resource && !texture.upsideDown;
    });
}

Location ShaderBindings::loopLocation(std::size_t number) const {
    return number >= 1 && number <= kernel_->loops.size() ? kernel_->loops[number - 1] : pass_.where();
}

} // namespace gpulab
