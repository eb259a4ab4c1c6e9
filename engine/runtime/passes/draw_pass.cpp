#include "base/limits.h"
#include "compiler/glsl/shadertoy.h"
#include "runtime/bind/shader_bindings.h"
#include "runtime/build/builder.h"
#include "runtime/frame.h"
#include "runtime/passes/draw_modes.h"
#include "runtime/passes/vertex_capture.h"

namespace gpulab {
namespace {

/// Draw passes, and full-screen passes as their simplest case.
class DrawPass : public Pass {
public:
    DrawPass(const PassSpec& spec, const DrawSpec& draw, Builder& builder)
        : Pass(spec, builder), draw_(draw),
          capture_(draw.capture.empty() ? nullptr : std::make_unique<VertexCapture>(draw, *this, builder)),
          bindings_(capture_ ? capture_->kernel() : builder.kernelOf(spec), *this, builder) {
        const StageSource& last = bindings_.kernel().stages.back();
        where_ = last.code.locateName(!last.shadertoy                       ? "main"
                                      : last.code.mentions(cubeFaceUniform) ? "mainCubemap"
                                                                            : "mainImage");
        builder.use(draw.viewport);
        builder.use(draw.count);
        builder.use(Expressions{draw.instances});

        for (const Word& target : draw.targets)
            targets_.push_back(&attachable(target, false, builder));
        if (!targets_.empty() && !draw.fragment.empty())
            builder.report(
                checkTargets(bindings_.kernel(), targets_, draw.blend != Blend::None, spec.name, spec.where));
        if (!draw.depth.empty())
            depth_ = &attachable(draw.depth, true, builder);
        checkGeometry(builder);
        for (const PipelineVariable& attribute : bindings_.kernel().pipeline->attributes)
            addAttribute(attribute, builder);
        if (!draw.indices.empty()) {
            indices_ = &builder.resource(draw.indices.text);
            if (indices_->isTexture() || indices_->shape().element.scalar != Scalar::U32 ||
                indices_->shape().header ||
                packedSize(indices_->shape().element) != indices_->shape().element.size)
                failInput(draw.indices.where,
                          fmt::format("{} must be a buffer of uint to serve as indices", indices_->name()));
            noteNeed(*indices_, true, false);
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
        frame.on(
            *device(), *this, [&] { draw(frame); }, bindings_.writes());
    }

    /// Geometry covers an unknown part of its target.
    double bytesMoved() const override { return draw_.vertex.empty() ? Pass::bytesMoved() * covered_ : 0; }
    const Kernel* kernel(std::size_t) const override { return &bindings_.kernel(); }

    void moveToVirtualGpu(Devices& devices, const std::string& why) override {
        bindings_.replaceKernel(onVirtualGpu(bindings_.kernel(), devices, why));
        noteKernel(bindings_.kernel());
    }

private:
    void draw(Frame& frame) {
        const Scope& scope = frame.scope();
        // Every run, since a swap exchanges the memory behind the names.
        const auto memoryOf = [&](Resource* resource) {
            return resource ? &resource->storage().memory({device()}) : nullptr;
        };

        Draw command{.depth = memoryOf(depth_),
                     .viewport = viewport(scope),
                     .blend = draw_.blend,
                     .topology = describe(draw_.mode).topology,
                     .vertices = vertexCount(scope),
                     .instances =
                         static_cast<int>(draw_.instances.whole(scope, "the instance count", 0, INT32_MAX)),
                     .indices = memoryOf(indices_)};
        if (static_cast<std::size_t>(command.vertices) * command.instances > limits::drawVertices)
            failInput(spec().where,
                      fmt::format("pass '{}' draws {} instances of {} vertices; the limit is {} in all",
                                  spec().name, formatCount(command.instances), formatCount(command.vertices),
                                  formatCount(limits::drawVertices)));
        std::ranges::transform(targets_, std::back_inserter(command.targets), memoryOf);
        for (const auto& [buffer, attribute] : attributes_)
            command.attributes.emplace_back(attribute).buffer = memoryOf(buffer);

        const Bindings bindings = bindings_.resolve(frame);
        if (!draw_.vertex.empty() || targets_[0]->shape().kind != TextureKind::Cube)
            return submit(frame, command, bindings);
        for (command.layer = 0; command.layer < 6; ++*command.layer) {
            Bindings ofFace = bindings;
            ofFace.uniforms.push_back({cubeFaceUniform, Scalar::I32, {static_cast<double>(*command.layer)}});
            submit(frame, command, ofFace);
        }
    }

    void submit(Frame& frame, Draw command, Bindings bindings) {
        if (frame.simulation() && draw_.vertex.empty() && command.instances == 1 &&
            frame.simulate(
                {.pass = *this, .kernel = bindings_.kernel(), .bindings = bindings, .draw = &command}))
            return;
        bindings_.addPrinting(frame, bindings);
        if (capture_)
            capture_->begin(command, describe(draw_.mode).primitivesIn(command.vertices) * command.instances);
        locatingErrors(spec().where, [&] {
            device()->draw(frame.pipelineOf(*this, bindings_.kernel()), bindings, command);
        });
        if (capture_)
            capture_->end();
    }

    void checkGeometry(Builder& builder) const {
        for (const StageInterface& stage : bindings_.kernel().interfaces) {
            const Diagnostics misfit =
                checkDrawMode(stage, drawModeNames()[static_cast<std::size_t>(draw_.mode)], draw_.modeWhere);
            if (hasErrors(misfit))
                throw Error(Fault::Kernel, misfit);
            const InterfaceVariable* layer = findNamed(stage.outputs, "gl_Layer");
            if (layer && layer->written && !targets_.empty() && !targets_[0]->desc().layered())
                builder.warn(layer->where,
                             fmt::format("gl_Layer has no effect here, since {} has no \"layers\"",
                                         targets_[0]->name()));
        }
    }

    struct Attribute {
        Resource* buffer;
        Draw::Attribute format;
    };

    Resource& attachable(const Word& name, bool depth, Builder& builder) {
        Resource& resource = builder.resource(name.text);
        if (!resource.isTexture() || resource.desc().format->depth != depth)
            failInput(name.where, fmt::format("{} is {}; this needs a {} texture", name.text,
                                              resource.desc().describe(), depth ? "\"depth\"" : "colour"));
        if (!targets_.empty() && resource.desc().layered() != targets_[0]->desc().layered())
            failInput(name.where, fmt::format("{} has \"layers\" and {} has none; a pass draws to textures "
                                              "with layers or to textures without",
                                              (resource.desc().layered() ? resource : *targets_[0]).name(),
                                              (resource.desc().layered() ? *targets_[0] : resource).name()));
        if (bindings_.samples(resource))
            failInput(
                name.where,
                fmt::format("pass '{}' reads {} while it draws to it, which has no defined result. Draw to "
                            "a second texture, then \"swap\" or \"copy\"",
                            spec().name, name.text));
        noteNeed(resource, false, true);
        return resource;
    }

    /// An attribute takes the buffer of its name; of a struct buffer, the member of its name.
    void addAttribute(const PipelineVariable& variable, Builder& builder) {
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

        attributes_.push_back({&buffer, {variable.location, nullptr, *field, isInteger(variable.scalar)}});
        attributes_.back().format.field.offset += buffer.shape().headerBytes();
        noteNeed(buffer, true, false);
    }

    int vertexCount(const Scope& scope) const {
        if (draw_.vertex.empty())
            return 3;
        std::size_t available = INT32_MAX;
        if (indices_)
            available = indices_->shape().bytes() / sizeof(std::uint32_t);
        for (std::size_t i = 0; !indices_ && i < attributes_.size(); ++i)
            available = std::min(available, attributes_[i].buffer->shape().count);
        return static_cast<int>(draw_.count ? draw_.count->whole(scope, "the vertex count", 0,
                                                                 static_cast<std::int64_t>(available))
                                            : available);
    }

    std::array<int, 4> viewport(const Scope& scope) {
        if (targets_.empty())
            return {};
        std::array box{0, 0, targets_[0]->shape().width, targets_[0]->shape().height};
        const std::size_t given = draw_.viewport.size();
        for (std::size_t i = 0; i < given; ++i)
            box[4 - given + i] =
                static_cast<int>(draw_.viewport[i].whole(scope, "a viewport number", 0, 32768));
        covered_ = std::min(1.0, static_cast<double>(box[2]) * box[3] / targets_[0]->shape().width /
                                     targets_[0]->shape().height);
        return box;
    }

    const DrawSpec& draw_;
    std::unique_ptr<VertexCapture> capture_;
    ShaderBindings bindings_;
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
