#include "device/gl/gl_device.h"

#include "device/gl/debug.h"
#include "device/gl/memory.h"
#include "device/gl/probes.h"
#include "device/gl/program.h"

namespace gpulab::gl {
namespace {

/// Timestamp queries do not stall a GPU.
class QueryStopwatch final : public TimestampStopwatch {
    void stamp(std::size_t index) override {
        if (queries_.size() == index)
            queries_.push_back(create<Query>(glCreateQueries, GL_TIMESTAMP));
        glQueryCounter(queries_[index].get(), GL_TIMESTAMP);
    }

    double secondsBetween(std::size_t first, std::size_t second) const override {
        GLuint64 start = 0, end = 0;
        glGetQueryObjectui64v(queries_[first].get(), GL_QUERY_RESULT, &start);
        glGetQueryObjectui64v(queries_[second].get(), GL_QUERY_RESULT, &end);
        return static_cast<double>(end - start) / 1e9;
    }

    std::vector<Query> queries_;
};

volatile GuardMemory* mapGuard(GLuint buffer) {
    constexpr GLbitfield access =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const GuardMemory initial;
    glNamedBufferStorage(buffer, sizeof initial, &initial, access | GL_CLIENT_STORAGE_BIT);
    void* memory = glMapNamedBufferRange(buffer, 0, sizeof initial, access);
    checkErrors("mapping the loop guard's memory");
    return static_cast<GuardMemory*>(memory);
}

} // namespace

Device::Device(const std::string& wanted)
    : context_(wanted), guardBuffer_(gl::create<Buffer>(glCreateBuffers)),
      guard_(mapGuard(guardBuffer_.get())), watchdog_([this] { guard_->stop = 1; }) {
    // A software renderer's timestamps are wrong after a draw.
    if (context_.info().software)
        stopwatch_ = std::make_unique<HostStopwatch>([] { glFinish(); });
    else
        stopwatch_ = std::make_unique<QueryStopwatch>();
    // Clip-space +y lands in row 0, which is the top in every viewer and file.
    glClipControl(GL_UPPER_LEFT, GL_NEGATIVE_ONE_TO_ONE);
    // GL calls row 0 the lower edge.
    glPointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, GL_LOWER_LEFT);
    glEnable(GL_PROGRAM_POINT_SIZE);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS); // As in every other API.
    glDisable(GL_DITHER);
}

Capabilities Device::capabilities() {
    return {macrosOf(info()), info().glslVersion, driverLog, [this] {
                if (!flushesDenormals_)
                    flushesDenormals_ = gl::flushesDenormals();
                return *flushesDenormals_;
            }};
}

std::unique_ptr<gpulab::Memory> Device::create(const ResourceDesc& desc, const std::string& label) {
    auto memory = std::make_unique<Memory>(desc);
    checkErrors("making " + label);
    return memory;
}

std::shared_ptr<const Pipeline> Device::build(const PipelineDesc& desc, Diagnostics& diagnostics) {
    return Program::build(desc.stages, diagnostics, desc.captured);
}

Diagnostics Device::compileAlone(const StageSource& stage) {
    return gl::compileAlone(stage);
}

GLuint Device::samplerFor(const gpulab::Sampler& wanted) {
    Sampler& sampler = samplers_[wanted];
    if (!sampler) {
        sampler = gl::create<Sampler>(glCreateSamplers);
        const GLint filter = wanted.linear ? GL_LINEAR : GL_NEAREST;
        glSamplerParameteri(sampler.get(), GL_TEXTURE_MAG_FILTER, filter);
        glSamplerParameteri(sampler.get(), GL_TEXTURE_MIN_FILTER,
                            !wanted.mipmaps ? filter
                            : wanted.linear ? GL_LINEAR_MIPMAP_LINEAR
                                            : GL_NEAREST_MIPMAP_NEAREST);
        constexpr std::array wraps{GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R})
            glSamplerParameteri(sampler.get(), axis, wraps.at(static_cast<std::size_t>(wanted.wrap)));
        if (wanted.passes) {
            glSamplerParameteri(sampler.get(), GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
            glSamplerParameteri(sampler.get(), GL_TEXTURE_COMPARE_FUNC, GL_NEVER + *wanted.passes);
        }
    }
    return sampler.get();
}

void Device::bind(const Pipeline& pipeline, const Bindings& bindings) {
    const auto& program = static_cast<const Program&>(pipeline);
    // A CPU's driver compiles each kernel at its first launch, so each of a graph's nodes starts the clock
    // anew.
    if (watchedOnCpu_ > 0 && !guard_->stop)
        watch(watchedOnCpu_);
    glUseProgram(program.name());
    for (const Bindings::Block& block : bindings.blocks)
        program.bind(block);
    program.bindStorage(guardBlockName, guardBuffer_.get());
    program.set(guardPassUniform, {static_cast<double>(bindings.tag)});
    for (const Bindings::Uniform& uniform : bindings.uniforms)
        program.set(uniform.name, uniform.numbers);

    GLint samplerUnits = 0, imageUnits = 0;
    for (const auto& [name, memory, sampler] : bindings.textures) {
        if (!findNamed(program.textures, name))
            continue;
        const Memory& texture = native(*memory);
        const GLint unit = sampler ? samplerUnits++ : imageUnits++;
        program.setUnit(name, unit);
        if (sampler) {
            glBindTextureUnit(unit, texture.name());
            glBindSampler(unit, samplerFor(*sampler));
        } else {
            glBindImageTexture(unit, texture.name(), 0, texture.desc().layered(), 0, GL_READ_WRITE,
                               texture.internalFormat());
        }
    }
}

void Device::dispatch(const Pipeline& pipeline, const Bindings& bindings, const DispatchSize& grid) {
    bind(pipeline, bindings);
    glDispatchCompute(grid.groups[0], grid.groups[1], grid.groups[2]);
}

void Device::dispatchIndirect(const Pipeline& pipeline, const Bindings& bindings,
                              const gpulab::Memory& counts, std::size_t offset) {
    bind(pipeline, bindings);
    glBindBuffer(GL_DISPATCH_INDIRECT_BUFFER, native(counts).name());
    glDispatchComputeIndirect(static_cast<GLintptr>(offset));
}

void Device::barrier(Barrier barrier) {
    switch (barrier) {
    case Barrier::Kernels:
        return glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                               GL_TEXTURE_FETCH_BARRIER_BIT);
    case Barrier::IndirectKernels:
        return glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
    case Barrier::Everything:
        return glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT |
                               GL_TEXTURE_FETCH_BARRIER_BIT | GL_UNIFORM_BARRIER_BIT |
                               GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT |
                               GL_ELEMENT_ARRAY_BARRIER_BIT | GL_FRAMEBUFFER_BARRIER_BIT |
                               GL_BUFFER_UPDATE_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                               GL_TRANSFORM_FEEDBACK_BARRIER_BIT | GL_QUERY_BUFFER_BARRIER_BIT);
    }
}

void Device::watch(double seconds) {
    if (!info().software) {
        // The system's watchdog times each submission, so passes must not pile up in one.
        if (info().drivesDisplay)
            glFlush();
        watchdog_.arm(seconds);
    } else if (!info().cappedLoops) {
        // On a CPU the last kernel has ended, and the clock leaves out the compiling of the next.
        stopWatching();
        watchedOnCpu_ = seconds;
        watchdog_.arm(seconds, [this] { return guard_->looping != 0; });
    }
}

void Device::stopWatching() {
    watchdog_.disarm();
    watchedOnCpu_ = 0;
    guard_->stop = 0;
    guard_->looping = 0;
}

std::optional<StoppedLoop> Device::takeStoppedLoop() {
    if (!hasStoppedLoop())
        return std::nullopt;
    const StoppedLoop stopped{guard_->pass, guard_->report & 0xffff};
    guard_->report = 0;
    return stopped;
}

} // namespace gpulab::gl

namespace gpulab {

std::unique_ptr<Device> openOpenGl(const std::string& wanted) {
    return std::make_unique<gl::Device>(wanted);
}

std::vector<DeviceInfo> listOpenGl() {
    return gl::Context::devices();
}

void reportOpenGlObjects() {
    gl::reportObjects();
}

} // namespace gpulab
