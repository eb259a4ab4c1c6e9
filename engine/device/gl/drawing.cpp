#include "device/gl/gl_device.h"
#include "device/gl/memory.h"

#include <utility>

namespace gpulab::gl {
namespace {

class QueryCounter final : public PrimitiveCounter {
public:
    GLuint name() const { return query_.get(); }

    std::uint64_t read() const override {
        GLuint64 count = 0;
        glGetQueryObjectui64v(name(), GL_QUERY_RESULT, &count);
        return count;
    }

    void copyTo(gpulab::Memory& buffer, std::size_t offset) const override {
        glGetQueryBufferObjectuiv(name(), native(buffer).name(), GL_QUERY_RESULT,
                                  static_cast<GLintptr>(offset));
    }

private:
    Query query_ = create<Query>(glCreateQueries, GL_PRIMITIVES_GENERATED);
};

void setBlending(Blend blend) {
    if (blend == Blend::None)
        return glDisable(GL_BLEND);
    glEnable(GL_BLEND);
    glBlendEquation(blend == Blend::Min ? GL_MIN : blend == Blend::Max ? GL_MAX : GL_FUNC_ADD);
    if (blend == Blend::Alpha)
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    else
        glBlendFunc(GL_ONE, GL_ONE);
}

void submit(const Draw& draw) {
    constexpr std::array<GLenum, 11> modes{GL_TRIANGLES,
                                           GL_TRIANGLE_STRIP,
                                           GL_TRIANGLE_FAN,
                                           GL_LINES,
                                           GL_LINE_STRIP,
                                           GL_LINE_LOOP,
                                           GL_POINTS,
                                           GL_LINES_ADJACENCY,
                                           GL_LINE_STRIP_ADJACENCY,
                                           GL_TRIANGLES_ADJACENCY,
                                           GL_TRIANGLE_STRIP_ADJACENCY};
    const GLenum mode = modes.at(static_cast<std::size_t>(draw.topology));
    if (draw.targets.empty())
        glEnable(GL_RASTERIZER_DISCARD);
    if (draw.indices)
        glDrawElementsInstanced(mode, draw.vertices, GL_UNSIGNED_INT, nullptr, draw.instances);
    else
        glDrawArraysInstanced(mode, 0, draw.vertices, draw.instances);
    glDisable(GL_RASTERIZER_DISCARD);
}

} // namespace

std::unique_ptr<PrimitiveCounter> Device::createCounter() {
    return std::make_unique<QueryCounter>();
}

void Device::attach(const Draw& draw) {
    if (!framebuffer_) {
        framebuffer_ = gl::create<Framebuffer>(glCreateFramebuffers);
        // A draw needs a complete framebuffer even if it rasterises nothing.
        for (const GLenum side : {GL_FRAMEBUFFER_DEFAULT_WIDTH, GL_FRAMEBUFFER_DEFAULT_HEIGHT})
            glNamedFramebufferParameteri(framebuffer_.get(), side, 1);
    }
    const auto set = [&](GLenum attachment, const gpulab::Memory* texture) {
        if (texture && draw.layer)
            glNamedFramebufferTextureLayer(framebuffer_.get(), attachment, native(*texture).name(), 0,
                                           *draw.layer);
        else
            glNamedFramebufferTexture(framebuffer_.get(), attachment, texture ? native(*texture).name() : 0,
                                      0);
    };
    std::vector<GLenum> attachments;
    for (const gpulab::Memory* target : draw.targets)
        set(attachments.emplace_back(GL_COLOR_ATTACHMENT0 + attachments.size()), target);
    for (std::size_t i = std::exchange(attachedTargets_, attachments.size()); i > attachments.size(); --i)
        set(GL_COLOR_ATTACHMENT0 + i - 1, nullptr);
    set(GL_DEPTH_ATTACHMENT, draw.depth);
    glNamedFramebufferDrawBuffers(framebuffer_.get(), static_cast<GLsizei>(attachments.size()),
                                  attachments.data());
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.get());
    if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        failInput({}, "this device cannot draw to these targets together");
}

void Device::setAttributes(const Draw& draw) {
    if (!vertexArray_)
        vertexArray_ = gl::create<VertexArray>(glCreateVertexArrays);
    const GLuint array = vertexArray_.get();
    glBindVertexArray(array);
    for (const int location : std::exchange(enabledAttributes_, {}))
        glDisableVertexArrayAttrib(array, location);
    for (const auto& [location, buffer, field, integer] : draw.attributes) {
        if (integer)
            glVertexArrayAttribIFormat(array, location, field.components, typeOf(field.scalar), 0);
        else
            glVertexArrayAttribFormat(array, location, field.components, typeOf(field.scalar), GL_FALSE, 0);
        glVertexArrayVertexBuffer(array, location, native(*buffer).name(),
                                  static_cast<GLintptr>(field.offset),
                                  static_cast<GLsizei>(buffer->desc().shape.element.size));
        glEnableVertexArrayAttrib(array, enabledAttributes_.emplace_back(location));
    }
    glVertexArrayElementBuffer(array, draw.indices ? native(*draw.indices).name() : 0);
}

void Device::draw(const Pipeline& pipeline, const Bindings& bindings, const Draw& draw) {
    attach(draw);
    const auto [x, y, width, height] = draw.viewport;
    glViewport(x, y, width, height);
    // A viewport alone lets wide points and lines spill over its edge.
    glEnable(GL_SCISSOR_TEST);
    glScissor(x, y, width, height);
    setBlending(draw.blend);
    (draw.depth ? glEnable : glDisable)(GL_DEPTH_TEST);
    bind(pipeline, bindings);
    setAttributes(draw);

    if (draw.captured) {
        const Shape& shape = draw.captured->desc().shape;
        glBindBufferRange(GL_TRANSFORM_FEEDBACK_BUFFER, 0, native(*draw.captured).name(),
                          static_cast<GLintptr>(shape.headerBytes()),
                          static_cast<GLsizeiptr>(shape.count * shape.element.size));
        glBeginTransformFeedback(
            std::array<GLenum, 3>{GL_POINTS, GL_LINES, GL_TRIANGLES}.at(draw.capturedCorners - 1));
    }
    if (draw.counter)
        glBeginQuery(GL_PRIMITIVES_GENERATED, static_cast<const QueryCounter&>(*draw.counter).name());
    submit(draw);
    if (draw.counter)
        glEndQuery(GL_PRIMITIVES_GENERATED);
    if (draw.captured) {
        glEndTransformFeedback();
        glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    }
}

} // namespace gpulab::gl
