#include "runtime/debug/host_inputs.h"

#include "base/wrapping.h"
#include "device/gl/interface_query.h"
#include "graph/scheduler.h"

namespace gpulab {
namespace {

std::string uniformBytes(Scalar scalar, const std::vector<double>& numbers) {
    if (scalar == Scalar::Bool)
        scalar = Scalar::U32;
    std::string bytes(numbers.size() * sizeOf(scalar), '\0');
    for (std::size_t i = 0; i < numbers.size(); ++i)
        storeWrapping(scalar, &bytes[i * sizeOf(scalar)], numbers[i]);
    return bytes;
}

std::vector<double> presentValue(GLuint program, const gl::Variable& uniform) {
    std::vector<double> numbers(uniform.numbers());
    for (int i = 0; i < uniform.length; ++i) {
        double* element = &numbers[static_cast<std::size_t>(i) * uniform.rows * uniform.columns];
        if (uniform.scalar != Scalar::U32) {
            glGetUniformdv(program, uniform.location + i, element);
            continue;
        }
        std::array<GLuint, 4> words{};
        glGetUniformuiv(program, uniform.location + i, words.data());
        std::copy_n(words.begin(), uniform.rows, element);
    }
    return numbers;
}

/// gpulab's own buffers may not allow the host in, so they are reached through a copy.
gl::Buffer stagingBuffer(const std::string& bytes) {
    auto buffer = gl::create<gl::Buffer>(glCreateBuffers);
    glNamedBufferStorage(buffer.get(), static_cast<GLsizeiptr>(bytes.size()), bytes.data(),
                         GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
    return buffer;
}

} // namespace

HostInputs::HostInputs(const ShaderBindings& bindings, const sim::Kernel& kernel, const LessonScope& scope) {
    const gl::Program& program = *bindings.kernel().program;
    const std::vector<ShaderBindings::Bound> bound = bindings.bound();
    for (const sim::MemoryObject& object : kernel.objects) {
        if (object.space == sim::Space::Local || object.space == sim::Space::Shared)
            continue;
        if (const ShaderBindings::Bound* found = findNamed(bound, object.name)) {
            take(*found, object);
        } else if (Copy* copy = copyOfOwnBlock(program.name(), object.name)) {
            copy->written |= object.written;
            dispatch.buffers[object.name] = copy->bytes;
        }
    }
    for (const gl::Variable& uniform : program.uniforms())
        dispatch.uniforms[uniform.name] = uniformBytes(uniform.scalar, presentValue(program.name(), uniform));
    for (const ShaderBindings::DroppedUniform& uniform : bindings.droppedUniforms()) {
        std::vector<double> numbers(uniform.numbers);
        uniform.source(scope, numbers.data());
        dispatch.uniforms[uniform.name] = uniformBytes(uniform.scalar, numbers);
    }
}

void HostInputs::take(const ShaderBindings::Bound& bound, const sim::MemoryObject& object) {
    Copy& copy = bound.resource ? copyOf(*bound.resource) : copies_.emplace_back(Copy{.bytes = bound.bytes});
    copy.written |= object.written;
    if (!bound.resource || !bound.resource->isTexture()) {
        dispatch.buffers[object.name] = copy.bytes;
        return;
    }
    const ResourceDesc& form = bound.resource->desc();
    dispatch.images[object.name] = {copy.bytes,
                                    form.format,
                                    form.shape.width,
                                    form.shape.height,
                                    form.shape.layers,
                                    !isInteger(form.format->scalar) &&
                                        bound.spec->filter != ResourceSpec::Filter::Nearest,
                                    std::array{sim::Wrap::Clamp, sim::Wrap::Repeat, sim::Wrap::Mirror,
                                               sim::Wrap::Border}[static_cast<int>(bound.spec->wrap)]};
}

HostInputs::Copy& HostInputs::copyOf(Resource& resource) {
    const auto known = std::ranges::find(copies_, &resource, &Copy::resource);
    if (known != copies_.end())
        return *known;
    // NVIDIA's driver can crash on reading an image that is bound but that no dispatch has used yet.
    if (resource.isTexture())
        glDispatchCompute(0, 0, 0);
    return copies_.emplace_back(Copy{&resource, 0, resource.storage().download().bytes});
}

HostInputs::Copy* HostInputs::copyOfOwnBlock(GLuint program, const std::string& name) {
    if (!name.starts_with("gpulab_"))
        return nullptr;
    // The driver may have dropped one of the arena's names, but never the one that a node starts by reading.
    const GLuint index = glGetProgramResourceIndex(
        program, GL_SHADER_STORAGE_BLOCK, graph::isArenaBlock(name) ? graph::settledBlock : name.c_str());
    if (index == GL_INVALID_INDEX)
        return nullptr;
    const GLint slot =
        gl::InterfaceEntry{program, GL_SHADER_STORAGE_BLOCK, index}.property(GL_BUFFER_BINDING);
    GLint bound = 0;
    glGetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, slot, &bound);
    const auto buffer = static_cast<GLuint>(bound);
    if (buffer == 0)
        return nullptr;
    if (const auto known = std::ranges::find(copies_, buffer, &Copy::buffer); known != copies_.end())
        return &*known;
    GLint64 size = 0;
    glGetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &size);
    Copy& copy =
        copies_.emplace_back(Copy{nullptr, buffer, std::string(static_cast<std::size_t>(size), '\0')});
    const gl::Buffer staging = stagingBuffer(copy.bytes);
    glCopyNamedBufferSubData(buffer, staging.get(), 0, 0, size);
    glGetNamedBufferSubData(staging.get(), 0, size, copy.bytes.data());
    return &copy;
}

const char* HostInputs::arena() const {
    const auto found = dispatch.buffers.find(graph::settledBlock);
    return found == dispatch.buffers.end() ? nullptr : found->second.data();
}

std::span<const char> HostInputs::bytesOf(const Resource& resource) const {
    const auto known = std::ranges::find(copies_, &resource, &Copy::resource);
    return known == copies_.end() ? std::span<const char>() : known->bytes;
}

std::map<const char*, std::string> HostInputs::resourceNames() const {
    std::map<const char*, std::string> names;
    for (const Copy& copy : copies_)
        if (copy.resource)
            names[copy.bytes.data()] = copy.resource->name();
    return names;
}

void HostInputs::upload() const {
    for (const Copy& copy : copies_)
        if (copy.written && copy.resource)
            copy.resource->storage().gl().upload(copy.bytes.data());
        else if (copy.written && copy.buffer != 0)
            glCopyNamedBufferSubData(stagingBuffer(copy.bytes).get(), copy.buffer, 0, 0,
                                     static_cast<GLsizeiptr>(copy.bytes.size()));
}

} // namespace gpulab
