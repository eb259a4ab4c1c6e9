// A fragment shader that covers its viewport runs as a kernel with a thread for each pixel.
#include "sim/decode/decoder.h"
#include "sim/dispatch.h"

#include <fmt/format.h>
#include <spirv_cross/GLSL.std.450.h>

namespace gpulab::sim {

Number Decoder::slopeOf(Number value, std::uint32_t how) {
    return emitter_.emitFor(Scalar::F32, {.op = Op::Derivative, .a = value.reg, .detail = how});
}

void Decoder::decodeLevelOfDetail(const Statement& statement) {
    const TextureKind kind = kindOf(pointer(statement[0]));
    if (isCube(kind))
        throw NotSupported("textureQueryLod on a cube");
    const Numbers size = sizeOfImage(pointer(statement[0]));
    const Numbers at = numbers(statement[1]);
    const auto squaredStep = [&](std::uint32_t along) {
        Numbers step;
        for (int axis = 0; axis < axesOf(kind); ++axis)
            step.push_back(slopeOf(at[axis], along) * size[axis].to(Scalar::F32));
        return dot(step, step);
    };
    const Number longer = apply(Math::Max, squaredStep(1), squaredStep(2));
    const Number level = apply(Math::Log2, longer) * longer.like(0.5);
    define(statement, Numbers{clamp(level, level.like(0), size[3].to(Scalar::F32) - level.like(1)), level});
}

/// A pixel has one sample, at its centre.
bool Decoder::decodeInterpolation(const Statement& statement) {
    if (statement[1] < GLSLstd450InterpolateAtCentroid || statement[1] > GLSLstd450InterpolateAtOffset)
        return false;
    Numbers value;
    for (const Reg word : load(pointer(statement[2])))
        value.push_back({&emitter_, word, Scalar::F32});
    if (statement[1] == GLSLstd450InterpolateAtOffset)
        for (Number& part : value)
            part = part + dot({slopeOf(part, 1), slopeOf(part, 2)}, numbers(statement[3]));
    define(statement, value);
    return true;
}

bool Decoder::decodeFragment(const Statement& statement) {
    const spv::Op op = statement.op;
    if (op == spv::OpImageQueryLod) {
        decodeLevelOfDetail(statement);
        return true;
    }
    if (op == spv::OpKill || op == spv::OpTerminateInvocation) {
        discards_.push_back(emitter_.emit({.op = Op::Jump}));
        return true;
    }
    if (op < spv::OpDPdx || op > spv::OpFwidthCoarse)
        return false;
    // They come in threes: plain, fine and coarse.
    const int kind = (op - spv::OpDPdx) % 3;
    const auto along = [&](Number value, std::uint32_t axis) {
        return slopeOf(value, axis | (op >= spv::OpDPdxCoarse ? 4 : 0));
    };
    map(statement, 0, 1, [&](const Numbers& x) {
        return kind < 2 ? along(x[0], kind + 1)
                        : apply(Math::Abs, along(x[0], 1)) + apply(Math::Abs, along(x[0], 2));
    });
    return true;
}

std::optional<Reg> Decoder::fragmentInput(Id variable, const Layout& layout) {
    const std::optional<std::uint32_t> which = module_.decoration(variable, spv::DecorationBuiltIn);
    if (!which && layout.typeName != "vec2")
        throw NotSupported(fmt::format("the input '{}', which needs a vertex stage", module_.name(variable)));
    switch (which.value_or(spv::BuiltInMax)) {
    case spv::BuiltInMax: return emitter_.builtIn(BuiltIn::Corner).reg;
    case spv::BuiltInFragCoord: return emitter_.builtIn(BuiltIn::Coordinates).reg;
    case spv::BuiltInHelperInvocation: return emitter_.builtIn(BuiltIn::Helper).reg;
    case spv::BuiltInFrontFacing: return integer(1).reg;
    case spv::BuiltInSamplePosition:
        return emitter_.constant(Scalar::U64, 0x3F000000'3F000000).reg; // Twice 0.5.
    case spv::BuiltInPrimitiveId:
    case spv::BuiltInLayer:
    case spv::BuiltInViewportIndex:
    case spv::BuiltInSampleId: return integer(0).reg;
    default: return std::nullopt;
    }
}

void Decoder::finishFragment() {
    program_.originAtBottom = module_.hasMode(spv::ExecutionModeOriginUpperLeft);
    program_.wholeCentres = module_.hasMode(spv::ExecutionModePixelCenterInteger);
    program_.needsHelpers =
        std::ranges::any_of(program_.code, [](const Instruction& each) { return each.op >= Op::Reduce; }) ||
        std::ranges::count(program_.texels, Texel::Level::FromQuad, &Texel::level) > 0;
    // The pixel is written at the last of the user's lines.
    for (const Instruction& each : program_.code)
        if (!each.silent && !kernel_.sites[each.site].generated)
            emitter_.site = each.site;
    emitter_.silent = true;
    const Reg pixel = emitter_.builtIn(BuiltIn::GlobalId).reg;

    for (const Id output : outputs_) {
        const std::optional<std::uint32_t> location = module_.decoration(output, spv::DecorationLocation);
        if (!location || module_.decoration(output, spv::DecorationIndex).value_or(0) != 0)
            continue;
        const Pointer& variable = pointer(output);
        const Layout& layout = *variable.layout;
        kernel_.outputs.push_back({module_.name(output), static_cast<int>(*location), layout});
        const Regs words = rangeOf(emitter_.allocate(layout.size / 4), layout.size / 4);
        emitter_.copy(words[0], rangeOf(variable.address.base, words.size()), readOf(variable));
        const std::size_t count = layout.typeName.ends_with(']') ? layout.length : 1,
                          each = words.size() / count;
        for (std::size_t i = 0; i < count; ++i) {
            Texel texel{.object = objectOf({.space = Space::Image, .name = targetName(*location + i)},
                                           AccessKind::Store),
                        .coordinates = {pixel, pixel + 1},
                        .isTarget = true};
            const std::span<const Reg> colour = std::span(words).subspan(i * each, each);
            texel.stored.assign(colour.begin(), colour.end());
            texel.stored.resize(4, integer(0).reg);
            emitTexel(Op::ImageStore, std::move(texel));
        }
    }
    // Threads meet only at jumps.
    discards_.push_back(emitter_.emit({.op = Op::Jump}));
    for (const Pc discard : discards_)
        program_.code[discard].detail = emitter_.here();
}

} // namespace gpulab::sim
