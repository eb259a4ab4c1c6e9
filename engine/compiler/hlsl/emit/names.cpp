#include "compiler/hlsl/emit/names.h"

namespace gpulab::hlsl::emit {
namespace {

constexpr std::string_view keywords =
    "active asm atomic_uint attribute bool break buffer case cast centroid class coherent common const "
    "continue default defined demote devicecoherent discard do double else enum extern external false "
    "filter fixed flat float for goto half highp if in inline inout input int interface invariant layout "
    "long lowp main mediump namespace noinline nonprivate noperspective out output packed partition patch "
    "precise precision public queuefamilycoherent readonly resource restrict return row_major sample "
    "shadercallcoherent shared short sizeof smooth static struct subgroupcoherent subroutine superp switch "
    "template this true typedef uint uniform union unsigned using varying void volatile while "
    "workgroupcoherent writeonly char sampler samplerShadow VULKAN printf assert";

constexpr std::string_view functions =
    "abs acos acosh all allInvocations allInvocationsEqual any anyInvocation asin asinh atan atanh barrier "
    "bitCount bitfieldExtract bitfieldInsert bitfieldReverse ceil clamp controlBarrier cos cosh cross "
    "degrees determinant distance dot equal exp exp2 faceforward findLSB findMSB floor fma fract frexp "
    "ftransform greaterThan greaterThanEqual groupMemoryBarrier imulExtended inverse inversesqrt isinf "
    "isnan ldexp length lessThan lessThanEqual log log2 matrixCompMult max min mix mod modf noise1 noise2 "
    "noise3 noise4 normalize not notEqual outerProduct pow radians reflect refract round roundEven sign sin "
    "sinh smoothstep sqrt step tan tanh transpose trunc uaddCarry umulExtended usubBorrow texture "
    "EmitVertex EndPrimitive EmitStreamVertex EndStreamPrimitive pack8 pack16 pack32 pack64 unpack8 "
    "unpack16 unpack32";

/// Families of built-in types and functions, too many to list.
constexpr std::string_view stems =
    "sampler1D sampler2D sampler3D samplerCube samplerBuffer samplerExternal isampler usampler image1D "
    "image2D image3D imageCube imageBuffer iimage uimage itexture utexture subpassInput isubpassInput "
    "usubpassInput imageAtomic imageLoad imageStore imageSize imageSamples texture1D texture2D texture3D "
    "textureCube textureBuffer textureGather textureGrad textureLod textureOffset textureProj textureQuery "
    "textureSamples textureSize texelFetch shadow1D shadow2D atomicAdd atomicAnd atomicComp atomicCounter "
    "atomicExchange atomicLoad atomicMax atomicMin atomicOr atomicStore atomicXor memoryBarrier subgroup "
    "dFdx dFdy fwidth interpolateAt packDouble packFloat packHalf packInt packSnorm packUint packUnorm "
    "unpackDouble unpackFloat unpackHalf unpackInt unpackSnorm unpackUint unpackUnorm floatBitsTo intBitsTo "
    "uintBitsTo doubleBitsTo int64BitsTo uint64BitsTo";

std::set<std::string, std::less<>> reservedWords() {
    std::set<std::string, std::less<>> words;
    for (const std::string_view list : {keywords, functions})
        for (std::string& word : split(list, ' '))
            words.insert(std::move(word));
    for (const std::string& prefix : split(",b,i,u,d,h,f,i8,u8,i16,u16,i32,u32,i64,u64,f16,f32,f64", ','))
        for (int n = 2; n <= 4; ++n) {
            words.insert(fmt::format("{}vec{}", prefix, n));
            for (const char* rows : {"", "x2", "x3", "x4"})
                words.insert(fmt::format("{}mat{}{}", prefix, n, rows));
        }
    for (const char* base : {"int", "uint", "float"})
        for (const int bits : {8, 16, 32, 64})
            words.insert(fmt::format("{}{}_t", base, bits));
    return words;
}

bool isReserved(std::string_view name) {
    static const auto words = reservedWords();
    static const Names families = split(stems, ' ');
    return words.contains(name) ||
           std::any_of(families.begin(), families.end(),
                       [&](const std::string& stem) { return name.starts_with(stem); });
}

} // namespace

std::string legalName(std::string_view name) {
    constexpr std::size_t longest = 200; // GLSL allows 1,024 characters, and helpers' names join several.
    std::string legal;
    for (const char c : name.substr(0, longest))
        if (isIdentifierChar(c) && c != '_')
            legal += c;
        else if (!legal.ends_with('_'))
            legal += '_';
    if (legal.ends_with('_') && !name.ends_with('_'))
        legal.pop_back();
    if (legal.empty() || legal == "_")
        return "unnamed";
    for (const char* prefix : {"gl_", "GL_", "gpulab_", "GPULAB_", "hlsl_"})
        if ((legal + "_").starts_with(prefix))
            return "my_" + legal;
    return isReserved(legal) && !legal.ends_with('_') ? legal + "_" : legal;
}

std::string NameTable::numbered(const std::string& stem, int number) {
    return fmt::format("{}{}{}", stem, stem.ends_with('_') ? "" : "_", number);
}

std::string NameTable::global(std::string_view wanted) {
    const std::string stem = legalName(wanted);
    std::string name = stem;
    for (int n = 2; locals_.contains(name) || !globals_.insert(name).second; ++n)
        name = numbered(stem, n);
    return name;
}

} // namespace gpulab::hlsl::emit
