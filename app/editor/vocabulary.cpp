#include "editor/vocabulary.h"

#include "base/text.h"

namespace gpulab {
namespace {

/// Words between spaces. One that ends in `*` stands for every name that starts with it.
class Words {
public:
    explicit Words(std::string_view list) {
        for (std::string& word : split(list, ' ')) {
            if (word.ends_with('*'))
                prefixes_.push_back(word.substr(0, word.size() - 1));
            else
                words_.insert(std::move(word));
        }
    }

    bool has(std::string_view word) const {
        return words_.contains(word) ||
               std::any_of(prefixes_.begin(), prefixes_.end(),
                           [&](const std::string& start) { return word.starts_with(start); });
    }

private:
    std::set<std::string, std::less<>> words_;
    Names prefixes_;
};

bool isGlslType(std::string_view word) {
    static const Words types("void bool int uint float double atomic_uint int8_t int16_t int32_t int64_t "
                             "uint8_t uint16_t uint32_t "
                             "uint64_t float16_t float32_t float64_t mat2 mat3 mat4 dmat2 dmat3 dmat4 mat2x* "
                             "mat3x* mat4x* dmat2x* "
                             "dmat3x* dmat4x*");
    static const Words vectors("vec ivec uvec bvec dvec i64vec u64vec f16vec");
    static const Words opaque(
        "sampler1D* sampler2D* sampler3D samplerCube* samplerBuffer image1D* image2D* image3D "
        "imageCube* imageBuffer");
    if (types.has(word) || opaque.has(word) ||
        ((word[0] == 'i' || word[0] == 'u') && opaque.has(word.substr(1))))
        return true;
    return word.back() >= '2' && word.back() <= '4' && vectors.has(word.substr(0, word.size() - 1));
}

bool isOpenClType(std::string_view word) {
    static const Words types(
        "void bool size_t ptrdiff_t signed unsigned event_t sampler_t image1d_t image2d_t image3d_t");
    static const Words scalars("char uchar short ushort int uint long ulong half float double");
    const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
    return types.has(word) || (scalars.has(word.substr(0, digits)) &&
                               isOneOf(word.substr(digits), {"", "2", "3", "4", "8", "16"}));
}

Syntax syntaxOfCudaWord(std::string_view word) {
    static const Words keywords(
        "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ "
        "__forceinline__ __noinline__ __launch_bounds__ __align__ typedef enum union static inline extern "
        "sizeof goto "
        "namespace using class template typename operator this public private protected constexpr nullptr "
        "new delete "
        "static_assert static_cast reinterpret_cast const_cast");
    static const Words types(
        "auto dim3 __half __half2 half2 int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t "
        "uint64_t cudaError_t cudaStream_t cudaEvent_t cudaDeviceProp");
    if (keywords.has(word))
        return Syntax::Keyword;
    if (types.has(word) || isOpenClType(word))
        return Syntax::Type;
    return isOneOf(word, {"threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize"}) ? Syntax::BuiltIn
                                                                                       : Syntax::Plain;
}

bool isHlslObject(std::string_view word) {
    static const Words objects(
        "Buffer StructuredBuffer ByteAddressBuffer AppendStructuredBuffer ConsumeStructuredBuffer "
        "ConstantBuffer "
        "Texture1D Texture2D Texture2DArray Texture3D TextureCube SamplerState DispatchNodeInputRecord "
        "GroupNodeInputRecords ThreadNodeInputRecord EmptyNodeInput NodeOutput NodeOutputArray "
        "EmptyNodeOutput "
        "EmptyNodeOutputArray ThreadNodeOutputRecords GroupNodeOutputRecords GlobalRootSignature "
        "LocalRootSignature");
    return objects.has(word.substr(word.starts_with("RW") ? 2 : 0));
}

bool isHlslType(std::string_view word) {
    static const Words scalars(
        "bool int uint dword half float double int16_t int32_t int64_t uint16_t uint32_t "
        "uint64_t float16_t float32_t float64_t min16float min16int min16uint");
    const auto hasShape = [&](std::string_view shape) {
        const auto fits = [](char wanted, char c) {
            return wanted == 'N' ? c >= '1' && c <= '4' : c == wanted;
        };
        const std::size_t start = word.size() - std::min(shape.size(), word.size());
        return std::ranges::equal(shape, word.substr(start), fits) && scalars.has(word.substr(0, start));
    };
    return hasShape("") || hasShape("N") || hasShape("NxN") || isHlslObject(word) ||
           isOneOf(word, {"void", "unsigned", "vector", "matrix"});
}

Syntax syntaxOfHlslWord(std::string_view word) {
    static const Words keywords(
        "in out inout static uniform extern inline export groupshared globallycoherent precise row_major "
        "column_major unorm snorm cbuffer tbuffer register packoffset namespace using typedef enum class "
        "template "
        "typename operator this sizeof discard static_assert");
    static const Words constants("SV_* UAV_MEMORY GROUP_SHARED_MEMORY NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY "
                                 "ALL_MEMORY GROUP_SYNC GROUP_SCOPE DEVICE_SCOPE");
    if (keywords.has(word))
        return Syntax::Keyword;
    if (isHlslType(word))
        return Syntax::Type;
    return constants.has(word) ? Syntax::BuiltIn : Syntax::Plain;
}

bool isHlslFunction(std::string_view word) {
    static const Words intrinsics(
        "abs sign min max clamp saturate lerp step smoothstep floor ceil round trunc frac fmod modf mad fma "
        "rcp pow "
        "exp exp2 log log2 log10 sqrt rsqrt sin cos sincos tan asin acos atan atan2 sinh cosh tanh radians "
        "degrees "
        "dot cross length distance normalize reflect refract faceforward mul transpose determinant isnan "
        "isinf "
        "isfinite any all and or select frexp ldexp asfloat asint asuint asdouble f16tof32 f32tof16 "
        "countbits "
        "firstbithigh firstbitlow reversebits Interlocked* Barrier GroupMemoryBarrier* DeviceMemoryBarrier* "
        "AllMemoryBarrier* WaveActive* WavePrefix* WaveReadLane* WaveGetLane* WaveIsFirstLane QuadRead* "
        "GetRemainingRecursionLevels NonUniformResourceIndex");
    static const Words methods(
        "Load Load2 Load3 Load4 Store Store2 Store3 Store4 SampleLevel Gather GatherRed GatherGreen "
        "GatherBlue "
        "GatherAlpha GetDimensions Get Count IsValid GetThreadNodeOutputRecords GetGroupNodeOutputRecords "
        "ThreadIncrementOutputCount GroupIncrementOutputCount OutputComplete FinishedCrossGroupSharing");
    return intrinsics.has(word) || methods.has(word);
}

} // namespace

bool isGeometryQualifier(std::string_view word) {
    return isOneOf(word, {"points", "lines", "lines_adjacency", "triangles", "triangles_adjacency",
                          "line_strip", "triangle_strip", "max_vertices", "invocations"});
}

bool isHlslAttribute(std::string_view word) {
    static const Words attributes(
        "shader numthreads wavesize rootsignature nodelaunch nodeid nodeisprogramentry nodedispatchgrid "
        "nodemaxdispatchgrid nodemaxrecursiondepth nodeshareinputof nodelocalrootargumentstableindex "
        "nodetrackrwinputsharing maxrecords maxrecordssharedwith nodearraysize allowsparsenodes "
        "unboundedsparsenodes unroll loop branch flatten");
    return attributes.has(toLower(word));
}

bool isOnlyInHlsl(std::string_view word) {
    static const Words words(
        "cbuffer groupshared inout namespace template numthreads lerp saturate frac asuint "
        "asfloat float3x3 float4x4 SV_* Interlocked*");
    return words.has(word) || (isHlslObject(word) && word != "Buffer");
}

Syntax syntaxOfWord(TextLanguage language, std::string_view word) {
    static const Words common("if else for while do switch case default break continue return struct const "
                              "volatile restrict true false");
    static const Words glsl(
        "layout uniform buffer shared in out inout readonly writeonly coherent discard flat "
        "smooth noperspective centroid invariant precise precision highp mediump lowp");
    static const Words openCl(
        "kernel global local constant private __kernel __global __local __constant __private "
        "read_only write_only read_write __read_only __write_only __attribute__ typedef "
        "enum union static inline extern sizeof goto");
    if (language == TextLanguage::Json)
        return isOneOf(word, {"true", "false", "null"}) ? Syntax::Keyword : Syntax::Plain;
    if (language == TextLanguage::Hlsl)
        return common.has(word) ? Syntax::Keyword : syntaxOfHlslWord(word);
    if (language == TextLanguage::Cuda)
        return common.has(word) ? Syntax::Keyword : syntaxOfCudaWord(word);
    const bool isGlsl = language == TextLanguage::Glsl;
    if (common.has(word) || (isGlsl ? glsl : openCl).has(word))
        return Syntax::Keyword;
    if (isGlsl ? isGlslType(word) : isOpenClType(word))
        return Syntax::Type;
    return word.starts_with(isGlsl ? "gl_" : "CLK_") ? Syntax::BuiltIn : Syntax::Plain;
}

bool isBuiltInFunction(TextLanguage language, std::string_view word) {
    static const Words common(
        "abs sign min max clamp mix step smoothstep floor ceil round trunc fract modf fma pow exp "
        "exp2 log log2 sqrt sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh radians "
        "degrees dot cross length distance normalize isnan isinf any all frexp ldexp barrier");
    static const Words glsl(
        "mod roundEven inversesqrt reflect refract faceforward transpose inverse determinant outerProduct "
        "matrixCompMult not equal notEqual lessThan* greaterThan* texture textureSize textureLod* "
        "textureGrad* "
        "textureGather* textureOffset textureProj* textureQuery* texelFetch* imageLoad imageStore imageSize "
        "imageAtomic* atomic* memoryBarrier* groupMemoryBarrier subgroup* bitCount bitfield* findLSB findMSB "
        "floatBitsTo* intBitsToFloat uintBitsToFloat packUnorm* packSnorm* packHalf2x16 packDouble2x32 "
        "unpackUnorm* "
        "unpackSnorm* unpackHalf2x16 unpackDouble2x32 uaddCarry usubBorrow umulExtended imulExtended dFdx* "
        "dFdy* fwidth* EmitVertex EndPrimitive");
    static const Words openCl(
        "get_global_* get_local_* get_group_id get_num_groups get_work_dim get_sub_group_* get_image_* "
        "atomic_* "
        "atom_* work_group_* sub_group_* read_image* write_image* vload* vstore* convert_* as_* native_* "
        "mem_fence "
        "fabs fmin fmax fmod mad mad24 mul24 mul_hi rsqrt atan2 hypot select popcount clz rotate printf");
    static const Words cuda(
        "__* atomic* make_* cuda* printf assert fabs fmin fmax fmod rsqrt atan2 hypot erf");
    if (language == TextLanguage::Cuda) {
        // `sqrtf` is `sqrt` for floats.
        const std::string_view plain = word.substr(0, word.size() - (word.ends_with('f') ? 1 : 0));
        return cuda.has(word) || cuda.has(plain) || common.has(plain);
    }
    if (language == TextLanguage::Hlsl)
        return isHlslFunction(word);
    return language != TextLanguage::Json &&
           (common.has(word) || (language == TextLanguage::Glsl ? glsl : openCl).has(word));
}

} // namespace gpulab
