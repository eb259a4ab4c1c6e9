#include "runtime/passes/vertex_capture.h"

#include "runtime/bind/capture_layout.h"
#include "runtime/build/builder.h"
#include "runtime/passes/draw_modes.h"

namespace gpulab {
namespace {

/// Completes the counts on the device, once a query has put the primitives out in their place.
StageSource counterKernel() {
    StageSource source{.code = {.file = "capture counts"}};
    source.code.append(R"(#version 450
layout(local_size_x = 1) in;
layout(std430) buffer Counts { uint primitivesIn, primitivesOut, vertices; };
uniform uint given, room, corners;
void main() {
    primitivesIn = given;
    vertices = min(primitivesOut, room) * corners;
})");
    return source;
}

int cornersEmitted(const Kernel& kernel, const DrawSpec& draw) {
    if (draw.geometry.empty() && describe(draw.mode).hasAdjacency())
        failInput(draw.modeWhere,
                  "a pass that captures primitives with adjacency needs a \"geometry\" stage");
    if (draw.geometry.empty())
        return describe(draw.mode).corners;
    return kernel.pipeline->emittedCorners;
}

} // namespace

const StageInterface& emittingStage(const Kernel& kernel, const DrawSpec& draw) {
    const Stage last = draw.geometry.empty() ? Stage::Vertex : Stage::Geometry;
    const auto found = std::ranges::find(kernel.interfaces, last, &StageInterface::stage);
    if (found != kernel.interfaces.end())
        return *found;
    failKernel(kernel.notes.empty() ? draw.capture.where : kernel.notes[0].where,
               fmt::format("to capture the outputs of the {} stage, gpulab must be able to read it{}",
                           toString(last), kernel.notes.empty() ? "" : "; " + kernel.notes[0].message));
}

VertexCapture::VertexCapture(const DrawSpec& draw, Pass& pass, Builder& builder)
    : draw_(draw), pass_(pass.spec().name), buffer_(builder.resource(draw.capture.text)),
      bufferWhere_(findNamed(builder.lesson().resources, draw.capture.text)->where),
      kernel_(builder.kernelOf(pass.spec())), primitiveVertices_(cornersEmitted(*kernel_, draw)) {
    checkBuffer();
    Diagnostics warnings;
    const Names varyings = varyingsFor(buffer_.shape().element, emittingStage(*kernel_, draw),
                                       draw.zeroOutputs, draw.capture, warnings);
    for (const Diagnostic& warning : warnings)
        builder.warn(warning.where, warning.message);
    records_ = !varyings.empty();
    if (records_)
        kernel_ = builder.recordingKernelOf(pass.spec(), varyings);
    pass.noteNeed(buffer_, false, true);
    if (!draw.counts.empty())
        prepareCounts(pass, builder);
    builder.noteCapture(*this);
}

void VertexCapture::checkBuffer() const {
    const Layout& element = buffer_.shape().element;
    if (buffer_.isTexture() || (element.kind != Layout::Kind::Struct && element.typeName != "vec4"))
        failInput(draw_.capture.where,
                  fmt::format("{} is {}; a capture needs a \"struct\" buffer, or one of vec4 for the "
                              "positions alone",
                              buffer_.name(), buffer_.desc().describe()));
    const int most = kernel_->device->info().maxCaptureBytes;
    if (element.size > static_cast<std::size_t>(most))
        failInput(draw_.capture.where,
                  fmt::format("a vertex in {} takes {} bytes, and this device captures at most {}",
                              buffer_.name(), element.size, most));
    if (const Location own = kernel_->locate("xfb_offset"); own.line > 0)
        failKernel(own, "\"capture\" places the outputs by their names; leave out xfb_offset");
}

void VertexCapture::prepareCounts(Pass& pass, Builder& builder) {
    counts_ = &builder.resource(draw_.counts.text);
    const Shape& shape = counts_->shape();
    if (counts_->isTexture() || shape.header || shape.element.kind == Layout::Kind::Struct ||
        shape.element.scalar != Scalar::U32 || shape.bytes() < 12)
        failInput(draw_.counts.where,
                  fmt::format("{} is {}; the counts need a buffer of three uint: primitives in, primitives "
                              "out and vertices captured",
                              counts_->name(), counts_->desc().describe()));
    counter_ = builder.devices().ownKernel(counterKernel(), *kernel_->device);
    pass.noteNeed(*counts_, false, true);
}

void VertexCapture::begin(Draw& draw, std::uint64_t primitivesIn) {
    if (runs_ == counters_.size())
        counters_.push_back(kernel_->device->createCounter());
    draw.counter = counters_[runs_++].get();
    draw.captured = records_ ? &buffer_.storage().memory({kernel_->device}) : nullptr;
    draw.capturedCorners = primitiveVertices_;
    primitivesIn_ = primitivesIn;
}

void VertexCapture::end() {
    if (!counts_)
        return;
    Device& device = *kernel_->device;
    Memory& counts = counts_->storage().memory({&device});
    counters_[runs_ - 1]->copyTo(counts, sizeof(std::uint32_t));
    const auto number = [](const char* name, std::uint64_t value) {
        return Bindings::Uniform{
            name, Scalar::U32, {static_cast<double>(std::min<std::uint64_t>(value, UINT32_MAX))}};
    };
    device.dispatch(*counter_->pipeline,
                    {.blocks = {{"Counts", &counts}},
                     .uniforms = {number("given", primitivesIn_), number("room", roomForPrimitives()),
                                  number("corners", primitiveVertices_)}},
                    {});
    device.barrier(Barrier::Everything);
}

std::optional<Error> VertexCapture::endFrame() {
    if (runs_ == 0) {
        if (buffer_.fresh())
            report_.reset();
        return std::nullopt;
    }
    std::uint64_t latest = 0;
    std::uint64_t most = 0;
    for (std::size_t run = 0; run < runs_; ++run) {
        latest = counters_[run]->read();
        most = std::max(most, latest);
    }
    const std::uint64_t room = roomForPrimitives();
    report_ = {pass_,         buffer_.name(), primitiveVertices_,
               primitivesIn_, latest,         std::min<std::uint64_t>(latest, room) * primitiveVertices_,
               latest > room};
    if (most <= room)
        return std::nullopt;
    return Error(Fault::Input, bufferWhere_,
                 fmt::format("pass '{}' emitted {} vertices, but {} has room for {}, so the rest are lost; "
                             "raise its \"count\"{}",
                             pass_, formatCount(most * primitiveVertices_), buffer_.name(),
                             formatCount(buffer_.shape().count),
                             primitiveVertices_ == 1 ? "" : " (a strip is captured as separate primitives)"));
}

} // namespace gpulab
