#include "sim/decode/decoder.h"

#include <bit>

namespace gpulab::sim {

Texel Decoder::texelOf(const Pointer& image, std::optional<AccessKind> kind, Regs coordinates) {
    const Statement* type = &module_.definition(image.type);
    if (type->op == spv::OpTypeSampledImage)
        type = &module_.definition((*type)[0]);
    if (type->op != spv::OpTypeImage || (*type)[1] != spv::Dim2D || (*type)[4] != 0)
        throw NotSupported(
            fmt::format("'{}', which is neither a 2D texture nor an array of them", image.name));
    const bool layered = (*type)[3] != 0;
    coordinates.resize(layered ? 3 : 2);
    return {.object = objectOf(image, kind),
            .coordinates = std::move(coordinates),
            .offset = {integer(0).reg, integer(0).reg},
            .coherent = image.address.coherent};
}

Regs Decoder::emitTexel(Op op, Texel texel, Reg operand) {
    const Reg to = emitter_.allocate(4);
    emitter_.emit(
        {.op = op, .to = to, .a = operand, .detail = static_cast<std::uint32_t>(program_.texels.size())});
    program_.texels.push_back(std::move(texel));
    return rangeOf(to, 4);
}

Id Decoder::imageOperand(const Statement& statement, std::size_t maskAt, spv::ImageOperandsMask which) {
    const std::uint32_t mask = maskAt < statement.operands.size() ? statement[maskAt] : 0;
    const std::uint32_t earlier = mask & (which - 1);
    // Only the gradients take two operands.
    return mask & which ? statement[maskAt + 1 + std::popcount(earlier) +
                                    ((earlier & spv::ImageOperandsGradMask) != 0)]
                        : 0;
}

void Decoder::decodeSample(const Statement& statement) {
    const spv::Op op = statement.op;
    const bool gathers = op == spv::OpImageGather || op == spv::OpImageDrefGather,
               fetches = op == spv::OpImageFetch;
    const bool projects =
        op >= spv::OpImageSampleProjImplicitLod && op <= spv::OpImageSampleProjDrefExplicitLod;
    const bool compares = op == spv::OpImageDrefGather ||
                          (op < spv::OpImageFetch && (op - spv::OpImageSampleImplicitLod) % 4 >= 2);
    const std::size_t maskAt = gathers || compares ? 3 : 2;
    const Id offset = imageOperand(statement, maskAt, spv::ImageOperandsConstOffsetMask) |
                      imageOperand(statement, maskAt, spv::ImageOperandsOffsetMask);
    Numbers coordinates = numbers(statement[1]);
    for (int axis = 0; axis < 2; ++axis) {
        if (projects)
            coordinates[axis] = coordinates[axis] / coordinates.at(2);
        if (fetches && offset != 0)
            coordinates[axis] = coordinates[axis] + numbers(offset).at(axis);
    }
    Texel texel = texelOf(pointer(statement[0]), AccessKind::Load, wordsOf(coordinates));
    if (offset != 0)
        texel.offset = {words(offset).at(0), words(offset).at(1)};
    texel.component = gathers && !compares ? static_cast<int>(literal(statement[2]) % 4) : 0;
    texel.compares = compares;
    const Reg depth = !compares  ? 0
                      : projects ? (number(statement[2]) / coordinates.at(2)).reg
                                 : number(statement[2]).reg;

    const Id offsets = imageOperand(statement, maskAt, spv::ImageOperandsConstOffsetsMask);
    Regs result;
    if (offsets == 0) {
        result = emitTexel(gathers ? Op::Gather : fetches ? Op::ImageLoad : Op::Sample, texel, depth);
        result.resize(module_.wordsOf(statement.type));
        // Drivers give zeros for a level that the texture lacks.
        if (const Id level = imageOperand(statement, maskAt, spv::ImageOperandsLodMask);
            fetches && level != 0 && module_.constant(level) != 0U)
            for (Reg& word : result)
                word = select(unequal(number(level), integer(0)), integer(0), {&emitter_, word}).reg;
        return define(statement, result);
    }
    for (std::size_t i = 0; i < 4; ++i) {
        texel.offset = {words(offsets).at(2 * i), words(offsets).at(2 * i + 1)};
        result.push_back(emitTexel(Op::Gather, texel, depth)[3]);
    }
    define(statement, result);
}

bool Decoder::decodeImage(const Statement& statement) {
    const auto giveFirstOf = [&](Regs regs) {
        regs.resize(module_.wordsOf(statement.type));
        define(statement, regs);
    };
    switch (statement.op) {
    case spv::OpImage: pointers_[statement.result] = pointer(statement[0]); break;
    case spv::OpImageTexelPointer:
        (pointers_[statement.result] = pointer(statement[0])).texel = words(statement[1]);
        break;
    case spv::OpImageRead:
        giveFirstOf(
            emitTexel(Op::ImageLoad, texelOf(pointer(statement[0]), AccessKind::Load, words(statement[1]))));
        break;
    case spv::OpImageWrite: {
        Texel texel = texelOf(pointer(statement[0]), AccessKind::Store, words(statement[1]));
        texel.stored = words(statement[2]);
        texel.stored.resize(4, integer(0).reg);
        emitTexel(Op::ImageStore, std::move(texel));
        break;
    }
    case spv::OpImageQuerySize:
    case spv::OpImageQuerySizeLod:
        giveFirstOf(emitTexel(Op::ImageSize, texelOf(pointer(statement[0]), std::nullopt, {})));
        break;
    case spv::OpImageQueryLevels: define(statement, {integer(1)}); break;
    case spv::OpImageFetch:
    case spv::OpImageGather:
    case spv::OpImageDrefGather:
    case spv::OpImageSampleDrefImplicitLod:
    case spv::OpImageSampleDrefExplicitLod:
    case spv::OpImageSampleProjDrefImplicitLod:
    case spv::OpImageSampleProjDrefExplicitLod:
    case spv::OpImageSampleImplicitLod:
    case spv::OpImageSampleExplicitLod:
    case spv::OpImageSampleProjImplicitLod:
    case spv::OpImageSampleProjExplicitLod: decodeSample(statement); break;
    default: return false;
    }
    return true;
}

} // namespace gpulab::sim
