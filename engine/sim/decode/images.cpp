#include "sim/decode/decoder.h"

#include <bit>

namespace gpulab::sim {

TextureKind Decoder::kindOf(const Pointer& image) const {
    const Statement* type = &module_.definition(image.type);
    if (type->op == spv::OpTypeSampledImage)
        type = &module_.definition((*type)[0]);
    if (type->op != spv::OpTypeImage || (*type)[1] > spv::DimCube || (*type)[4] != 0)
        throw NotSupported(fmt::format("'{}', which is no 1D, 2D, 3D or cube texture", image.name));
    using enum TextureKind;
    return ((*type)[3] != 0 ? std::array{LineArray, Array, Volume, CubeArray}
                            : std::array{Line, Flat, Volume, Cube})
        .at((*type)[1]);
}

Texel Decoder::texelOf(const Pointer& image, std::optional<AccessKind> access, Regs coordinates,
                       bool samples) {
    const TextureKind kind = kindOf(image);
    coordinates.resize(isCube(kind) ? 3 + (samples && isArray(kind)) : axesOf(kind) + isArray(kind));
    // A line is one row, and a sample goes through its middle.
    if (axesOf(kind) == 1)
        coordinates.insert(coordinates.begin() + 1,
                           integer(samples ? std::bit_cast<std::uint32_t>(0.5F) : 0).reg);
    return {.object = objectOf(image, access),
            .coordinates = std::move(coordinates),
            .offset = {integer(0).reg, integer(0).reg, integer(0).reg},
            .coherent = image.address.coherent};
}

Regs Decoder::emitTexel(Op op, Texel texel, Reg depth, Reg level) {
    const Reg to = emitter_.allocate(4);
    emitter_.emit({.op = op,
                   .to = to,
                   .a = depth,
                   .b = level,
                   .detail = static_cast<std::uint32_t>(program_.texels.size())});
    program_.texels.push_back(std::move(texel));
    return rangeOf(to, 4);
}

Numbers Decoder::sizeOfImage(const Pointer& image) {
    Numbers size;
    for (const Reg reg : emitTexel(Op::ImageSize, texelOf(image, std::nullopt, {})))
        size.push_back({&emitter_, reg, Scalar::I32});
    return size;
}

void Decoder::decodeSize(const Statement& statement) {
    const TextureKind kind = kindOf(pointer(statement[0]));
    const Numbers whole = sizeOfImage(pointer(statement[0]));
    Numbers size(whole.begin(), whole.begin() + axesOf(kind));
    if (statement.op == spv::OpImageQuerySizeLod && module_.constant(statement[1]) != 0U)
        for (Number& side : size)
            side = apply(Math::Max, side >> number(statement[1]), side.like(1));
    if (isArray(kind))
        size.push_back(isCube(kind) ? whole[2] / whole[2].like(6) : whole[2]);
    define(statement, size);
}

Reg Decoder::chooseLevel(const Statement& statement, std::size_t maskAt, Texel& texel) {
    const spv::Op op = statement.op;
    if (const Id level = imageOperand(statement, maskAt, spv::ImageOperandsLodMask)) {
        texel.level = module_.constant(level) == 0U ? Texel::Level::First : Texel::Level::Given;
        return texel.level == Texel::Level::First ? 0 : number(level).reg;
    }
    if (const Id alongX = imageOperand(statement, maskAt, spv::ImageOperandsGradMask)) {
        const Id alongY = statement[maskAt + 2];
        for (const Id gradient : {alongX, alongY}) {
            std::ranges::copy(words(gradient), std::back_inserter(texel.stored));
            texel.stored.resize((texel.stored.size() + 2) / 3 * 3, integer(0).reg);
        }
        texel.level = Texel::Level::FromGradients;
    } else if (kernel_.fragment && op < spv::OpImageFetch) {
        texel.level = Texel::Level::FromQuad;
    }
    const Id bias = imageOperand(statement, maskAt, spv::ImageOperandsBiasMask);
    return bias != 0 ? number(bias).reg : 0;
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
    const int axes = axesOf(kindOf(pointer(statement[0])));
    Numbers coordinates = numbers(statement[1]);
    for (int axis = 0; axis < axes; ++axis) {
        if (projects)
            coordinates[axis] = coordinates[axis] / coordinates.at(axes);
        if (fetches && offset != 0)
            coordinates[axis] = coordinates[axis] + numbers(offset).at(axis);
    }
    Texel texel = texelOf(pointer(statement[0]), AccessKind::Load, wordsOf(coordinates), !fetches);
    if (offset != 0)
        std::copy_n(words(offset).begin(), axes, texel.offset.begin());
    const Reg level = chooseLevel(statement, maskAt, texel);
    texel.component = gathers && !compares ? static_cast<int>(literal(statement[2]) % 4) : 0;
    texel.compares = compares;
    const Reg depth = !compares  ? 0
                      : projects ? (number(statement[2]) / coordinates.at(axes)).reg
                                 : number(statement[2]).reg;

    const Id offsets = imageOperand(statement, maskAt, spv::ImageOperandsConstOffsetsMask);
    Regs result;
    if (offsets == 0) {
        result = emitTexel(gathers ? Op::Gather : fetches ? Op::ImageLoad : Op::Sample, texel, depth, level);
        result.resize(module_.wordsOf(statement.type));
        return define(statement, result);
    }
    for (std::size_t i = 0; i < 4; ++i) {
        texel.offset = {words(offsets).at(2 * i), words(offsets).at(2 * i + 1), integer(0).reg};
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
    case spv::OpImageQuerySizeLod: decodeSize(statement); break;
    case spv::OpImageQueryLevels: define(statement, {sizeOfImage(pointer(statement[0]))[3]}); break;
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
