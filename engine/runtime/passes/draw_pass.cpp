#include "base/limits.h"
#include "runtime/bind/shader_bindings.h"
#include "runtime/build/builder.h"
#include "runtime/frame.h"
#include "runtime/passes/draw_modes.h"
#include "runtime/passes/vertex_capture.h"

namespace gpulab {
namespace {

void setBlending(DrawSpec::Blend blend) {
    if (blend == DrawSpec::Blend::None)
        return glDisable(GL_BLEND);
    glEnable(GL_BLEND);
    glBlendEquation(blend == DrawSpec::Blend::Min   ? GL_MIN
                    : blend == DrawSpec::Blend::Max ? GL_MAX
                                                    : GL_FUNC_ADD);
    if (blend == DrawSpec::Blend::Alpha)
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    else
        glBlendFunc(GL_ONE, GL_ONE);
}

/// Draw passes, and full-screen passes as their simplest case.
class DrawPass : public Pass {
public:
    DrawPass(const PassSpec& spec, const DrawSpec& draw, Builder& builder)
        : Pass(spec, builder), draw_(draw),
          capture_(draw.capture.empty() ? nullptr : std::make_unique<VertexCapture>(draw, *this, builder)),
          bindings_(capture_ ? capture_->kernel() : builder.kernelOf(spec), *this, builder) {
        const StageSource& last = bindings_.kernel().stages.back();
        where_ = last.code.locateName(last.shadertoy ? "mainImage" : "main");
        guarded_ = !bindings_.kernel().loops.empty();
        endsWithBarrier_ = bindings_.writes();
        builder.use(draw.viewport);
        builder.use(draw.count);
        builder.use(Expressions{draw.instances});

        std::vector<GLenum> attachments;
        for (const Word& target : draw.targets) {
            targets_.push_back(&attachable(target, false, builder));
            attachments.push_back(GL_COLOR_ATTACHMENT0 + attachments.size());
        }
        glNamedFramebufferDrawBuffers(framebuffer_.get(), static_cast<GLsizei>(attachments.size()),
                                      attachments.data());
        if (!targets_.empty() && !draw.fragment.empty())
            builder.report(checkTargets(bindings_.kernel(), targets_, draw.blend != DrawSpec::Blend::None,
                                        spec.name, spec.where));
        if (!draw.depth.empty())
            depth_ = &attachable(draw.depth, true, builder);
        // A draw needs a complete framebuffer even if it rasterises nothing.
        for (const GLenum side : {GL_FRAMEBUFFER_DEFAULT_WIDTH, GL_FRAMEBUFFER_DEFAULT_HEIGHT})
            glNamedFramebufferParameteri(framebuffer_.get(), side, 1);
        checkGeometry(builder);
        for (const gl::Variable& attribute : bindings_.kernel().program->attributes())
            addAttribute(attribute, builder);
        if (!draw.indices.empty()) {
            indices_ = &builder.resource(draw.indices.text);
            if (indices_->isTexture() || indices_->shape().element.scalar != Scalar::U32 ||
                indices_->shape().header ||
                packedSize(indices_->shape().element) != indices_->shape().element.size)
                failInput(draw.indices.where,
                          fmt::format("{} must be a buffer of uint to serve as indices", indices_->name()));
            noteUse(*indices_, true, false, Place::Gl);
        }
        if (!draw.vertex.empty() && !draw.count && !indices_ && attributes_.empty())
            failInput(spec.where, "say how many vertices to draw, as in \"draw\": { \"count\": 3 }");
        for (const Word& written : {draw.capture, draw.counts})
            if (!written.empty() &&
                std::ranges::count(needs(), &builder.resource(written.text), &Need::resource) > 1)
                failInput(written.where,
                          fmt::format("pass '{}' uses {} while it captures into it, which has no defined "
                                      "result. Capture into a second buffer, then \"swap\" or \"copy\"",
                                      spec.name, written.text));
    }

    void execute(Frame& frame) override {
        frame.on(Place::Gl, *this, [&] { draw(frame); });
    }

    /// Geometry covers an unknown part of its target.
    double bytesMoved() const override { return draw_.vertex.empty() ? Pass::bytesMoved() * covered_ : 0; }
    Location loopLocation(std::size_t number, std::size_t) const override {
        return bindings_.loopLocation(number);
    }

private:
    void draw(Frame& frame) {
        const Scope& scope = frame.scope();
        attachTargets();
        if (!targets_.empty())
            setViewport(scope);
        setBlending(draw_.blend);
        (depth_ ? glEnable : glDisable)(GL_DEPTH_TEST);
        bindings_.apply(frame);
        glBindVertexArray(vertexArray_.get());
        for (const Attribute& attribute : attributes_)
            glVertexArrayVertexBuffer(vertexArray_.get(), attribute.location,
                                      attribute.buffer->storage().gl().name(), attribute.offset,
                                      static_cast<GLsizei>(attribute.buffer->shape().element.size));

        const DrawMode mode = describe(draw_.mode);
        const GLsizei vertices = vertexCount(scope);
        const auto instances =
            static_cast<GLsizei>(draw_.instances.whole(scope, "the instance count", 0, INT32_MAX));
        if (static_cast<std::size_t>(vertices) * instances > limits::drawVertices)
            failInput(spec().where,
                      fmt::format("pass '{}' draws {} instances of {} vertices; the limit is {} in all",
                                  spec().name, formatCount(instances), formatCount(vertices),
                                  formatCount(limits::drawVertices)));
        if (indices_)
            glVertexArrayElementBuffer(vertexArray_.get(), indices_->storage().gl().name());
        const auto submit = [&] {
            if (targets_.empty())
                glEnable(GL_RASTERIZER_DISCARD);
            if (indices_)
                glDrawElementsInstanced(mode.glMode, vertices, GL_UNSIGNED_INT, nullptr, instances);
            else
                glDrawArraysInstanced(mode.glMode, 0, vertices, instances);
            glDisable(GL_RASTERIZER_DISCARD);
        };
        if (capture_)
            capture_->record(mode.primitivesIn(vertices) * instances, submit);
        else
            submit();
        bindings_.finish();
    }

    void checkGeometry(Builder& builder) const {
        for (const StageInterface& stage : bindings_.kernel().interfaces) {
            const Diagnostics misfit =
                checkDrawMode(stage, drawModeNames()[static_cast<std::size_t>(draw_.mode)], draw_.modeWhere);
            if (hasErrors(misfit))
                throw Error(Fault::Kernel, misfit);
            const InterfaceVariable* layer = findNamed(stage.outputs, "gl_Layer");
            if (layer && layer->written && !targets_.empty() && !targets_[0]->desc().layered)
                builder.warn(layer->where,
                             fmt::format("gl_Layer has no effect here, since {} has no \"layers\"",
                                         targets_[0]->name()));
        }
    }

    struct Attribute {
        GLuint location;
        Resource* buffer;
        GLintptr offset;
    };

    Resource& attachable(const Word& name, bool depth, Builder& builder) {
        Resource& resource = builder.resource(name.text);
        if (!resource.isTexture() || resource.desc().format->depth != depth)
            failInput(name.where, fmt::format("{} is {}; this needs a {} texture", name.text,
                                              resource.desc().describe(), depth ? "\"depth\"" : "colour"));
        if (!targets_.empty() && resource.desc().layered != targets_[0]->desc().layered)
            failInput(name.where, fmt::format("{} has \"layers\" and {} has none; a pass draws to textures "
                                              "with layers or to textures without",
                                              (resource.desc().layered ? resource : *targets_[0]).name(),
                                              (resource.desc().layered ? *targets_[0] : resource).name()));
        if (bindings_.samples(resource))
            failInput(
                name.where,
                fmt::format("pass '{}' reads {} while it draws to it, which has no defined result. Draw to "
                            "a second texture, then \"swap\" or \"copy\"",
                            spec().name, name.text));
        noteUse(resource, false, true, Place::Gl);
        return resource;
    }

    /// An attribute takes the buffer of its name; of a struct buffer, the member of its name.
    void addAttribute(const gl::Variable& variable, Builder& builder) {
        const Location where = bindings_.kernel().locate(variable.name);
        Resource& buffer = builder.bind(spec(), {variable.name}, false, where);
        const std::vector<Field> fields = fieldsOf(buffer.shape().element);
        const auto field = std::find_if(fields.begin(), fields.end(), [&](const Field& each) {
            return fields.size() == 1 || each.path == variable.name;
        });
        if (field == fields.end() || variable.numbers() != static_cast<std::size_t>(variable.rows) ||
            sizeOf(variable.scalar) != 4 || (isInteger(variable.scalar) && !isInteger(field->scalar)))
            failKernel(where, fmt::format("the attribute '{}' cannot take its values from {} ({})",
                                          variable.name, buffer.name(), buffer.desc().describe()));

        const auto location = static_cast<GLuint>(variable.location);
        if (isInteger(variable.scalar))
            glVertexArrayAttribIFormat(vertexArray_.get(), location, field->components,
                                       gl::typeOf(field->scalar), 0);
        else
            glVertexArrayAttribFormat(vertexArray_.get(), location, field->components,
                                      gl::typeOf(field->scalar), GL_FALSE, 0);
        glEnableVertexArrayAttrib(vertexArray_.get(), location);
        attributes_.push_back(
            {location, &buffer, static_cast<GLintptr>(buffer.shape().headerBytes() + field->offset)});
        noteUse(buffer, true, false, Place::Gl);
    }

    GLsizei vertexCount(const Scope& scope) const {
        if (draw_.vertex.empty())
            return 3;
        std::size_t available = INT32_MAX;
        if (indices_)
            available = indices_->shape().bytes() / sizeof(std::uint32_t);
        for (std::size_t i = 0; !indices_ && i < attributes_.size(); ++i)
            available = std::min(available, attributes_[i].buffer->shape().count);
        return static_cast<GLsizei>(draw_.count ? draw_.count->whole(scope, "the vertex count", 0,
                                                                     static_cast<std::int64_t>(available))
                                                : available);
    }

    /// Every run, since a swap exchanges the textures behind the names.
    void attachTargets() {
        for (std::size_t i = 0; i < targets_.size(); ++i)
            glNamedFramebufferTexture(framebuffer_.get(), GL_COLOR_ATTACHMENT0 + i,
                                      targets_[i]->storage().gl().name(), 0);
        if (depth_)
            glNamedFramebufferTexture(framebuffer_.get(), GL_DEPTH_ATTACHMENT, depth_->storage().gl().name(),
                                      0);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer_.get());
        if (glCheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
            failInput(
                spec().where,
                fmt::format("this device cannot draw to the targets of pass '{}' together", spec().name));
    }

    void setViewport(const Scope& scope) {
        std::array<GLint, 4> box{0, 0, targets_[0]->shape().width, targets_[0]->shape().height};
        const std::size_t given = draw_.viewport.size();
        for (std::size_t i = 0; i < given; ++i)
            box[4 - given + i] =
                static_cast<GLint>(draw_.viewport[i].whole(scope, "a viewport number", 0, 32768));
        covered_ = std::min(1.0, static_cast<double>(box[2]) * box[3] / targets_[0]->shape().width /
                                     targets_[0]->shape().height);
        glViewport(box[0], box[1], box[2], box[3]);
        // A viewport alone lets wide points and lines spill over its edge.
        glEnable(GL_SCISSOR_TEST);
        glScissor(box[0], box[1], box[2], box[3]);
    }

    const DrawSpec& draw_;
    std::unique_ptr<VertexCapture> capture_;
    ShaderBindings bindings_;
    gl::Framebuffer framebuffer_ = gl::create<gl::Framebuffer>(glCreateFramebuffers);
    gl::VertexArray vertexArray_ = gl::create<gl::VertexArray>(glCreateVertexArrays);
    std::vector<Resource*> targets_;
    std::vector<Attribute> attributes_;
    Resource* depth_ = nullptr;
    Resource* indices_ = nullptr;
    double covered_ = 1; ///< The viewport's share of the target.
};

} // namespace

std::unique_ptr<Pass> makePass(const PassSpec& spec, const DrawSpec& draw, Builder& builder) {
    return std::make_unique<DrawPass>(spec, draw, builder);
}

} // namespace gpulab
