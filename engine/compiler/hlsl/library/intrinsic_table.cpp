#include "compiler/hlsl/library/intrinsic_table.h"

#include "compiler/hlsl/builtins.h"

namespace gpulab::hlsl {
namespace library {
namespace {

struct Row {
    std::string_view names;
    IntrinsicRule rule;
};

constexpr bool vectorsOnly = false;

constexpr Row rows[] = {
    {"acos asin atan ceil cos cosh degrees exp exp2 floor frac log log10 log2 radians round rsqrt sin sinh "
     "sqrt tan tanh trunc",
     {"T", "T", Domain::Float}},
    {"atan2 fmod ldexp pow step", {"T", "T T", Domain::Float}},
    {"lerp smoothstep", {"T", "T T T", Domain::Float}},
    {"rcp saturate", {"T", "T", Domain::Real}},
    {"fma", {"T", "T T T", Domain::Double}},
    {"frexp modf", {"T", "T &T", Domain::Float}},
    {"sincos", {"void", "T &T &T", Domain::Float}},
    {"isfinite isinf isnan", {"B", "T", Domain::Float}},
    {"abs", {"T", "T", Domain::Number}},
    {"sign", {"I", "T", Domain::Number}},
    {"max min", {"T", "T T", Domain::Number}},
    {"clamp mad", {"T", "T T T", Domain::Number}},

    {"all any", {"bool", "T", Domain::Bool}},
    {"and or", {"T", "T T", Domain::Bool}},
    {"select", {"T", "B T T"}},

    {"dot", {"S", "T T", Domain::Number, vectorsOnly}},
    {"length", {"S", "T", Domain::Float, vectorsOnly}},
    {"distance", {"S", "T T", Domain::Float, vectorsOnly}},
    {"normalize", {"T", "T", Domain::Float, vectorsOnly}},
    {"reflect", {"T", "T T", Domain::Float, vectorsOnly}},
    {"refract", {"T", "T T float", Domain::Float, vectorsOnly}},
    {"faceforward", {"T", "T T T", Domain::Float, vectorsOnly}},
    {"cross", {"float3", "float3 float3"}},
    {"lit", {"float4", "float float float"}},
    {"dst", {"V4", "V4 V4", Domain::Number, vectorsOnly}},

    {"asfloat", {"F", "T", Domain::Word}},
    {"asint", {"I", "T", Domain::Word}},
    {"asuint", {"U", "T", Domain::Word}},
    {"asuint", {"void", "T &U &U", Domain::Double}},
    {"asfloat16", {"H", "T", Domain::Short}},
    {"asint16", {"J", "T", Domain::Short}},
    {"asuint16", {"K", "T", Domain::Short}},
    {"CheckAccessFullyMapped", {"bool", "uint"}},
    {"AddUint64", {"U", "U U"}},
    {"asdouble", {"D", "U U"}},
    {"f16tof32", {"F", "U"}},
    {"f32tof16", {"U", "F"}},
    {"countbits firstbithigh firstbitlow", {"U", "T", Domain::Integer}},
    {"reversebits", {"T", "T", Domain::Integer}},
    {"D3DCOLORtoUBYTE4", {"int4", "float4"}},
    {"dot2add", {"float", "float2 float2 float"}},
    {"dot4add_u8packed", {"uint", "uint uint uint"}},
    {"dot4add_i8packed", {"int", "uint uint int"}},
    {"pack_u8", {"uint", "uint4"}},
    {"pack_s8 pack_clamp_u8 pack_clamp_s8", {"uint", "int4"}},
    {"unpack_u8u32 unpack_u8u16", {"uint4", "uint"}},
    {"unpack_s8s32 unpack_s8s16", {"int4", "uint"}},
    {"NonUniformResourceIndex", {"T", "T"}},

    {"AllMemoryBarrier AllMemoryBarrierWithGroupSync DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync "
     "GroupMemoryBarrier GroupMemoryBarrierWithGroupSync",
     {"void", ""}},
    {"GetRemainingRecursionLevels WaveGetLaneCount WaveGetLaneIndex", {"uint", ""}},
    {"IsHelperLane WaveIsFirstLane", {"bool", ""}},
    {"QuadAll QuadAny WaveActiveAllTrue WaveActiveAnyTrue", {"bool", "bool"}},
    {"WaveActiveBallot", {"uint4", "bool"}},
    {"WaveActiveCountBits WavePrefixCountBits", {"uint", "bool"}},
    {"WaveMatch", {"uint4", "T", Domain::Any, vectorsOnly}},
    {"WaveMultiPrefixCountBits", {"uint", "bool uint4"}},
    {"WaveMultiPrefixSum WaveMultiPrefixProduct", {"T", "T uint4", Domain::Number, vectorsOnly}},
    {"WaveMultiPrefixBitAnd WaveMultiPrefixBitOr WaveMultiPrefixBitXor",
     {"T", "T uint4", Domain::Integer, vectorsOnly}},
    {"WaveActiveAllEqual", {"B", "T"}},
    {"QuadReadAcrossDiagonal QuadReadAcrossX QuadReadAcrossY WaveReadLaneFirst", {"T", "T"}},
    {"QuadReadLaneAt WaveReadLaneAt", {"T", "T uint"}},
    {"WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum WavePrefixProduct WavePrefixSum",
     {"T", "T", Domain::Number}},
    {"WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor", {"T", "T", Domain::Integer}},
};

constexpr std::string_view typedByCode =
    "mul transpose determinant Barrier InterlockedAdd InterlockedAnd InterlockedOr InterlockedXor "
    "InterlockedMin InterlockedMax InterlockedExchange InterlockedCompareExchange InterlockedCompareStore "
    "InterlockedCompareExchangeFloatBitwise InterlockedCompareStoreFloatBitwise";

constexpr std::pair<std::string_view, std::string_view> refusals[] = {
    {"clip ddx ddx_coarse ddx_fine ddy ddy_coarse ddy_fine fwidth EvaluateAttributeAtSample "
     "EvaluateAttributeCentroid EvaluateAttributeSnapped GetAttributeAtVertex GetRenderTargetSampleCount "
     "GetRenderTargetSamplePosition",
     "it belongs to pixel shaders, and gpulab runs HLSL as compute"},
    {"TraceRay CallShader ReportHit IgnoreHit AcceptHitAndEndSearch DispatchRaysIndex DispatchRaysDimensions "
     "WorldRayOrigin WorldRayDirection ObjectRayOrigin ObjectRayDirection RayTMin RayTCurrent RayFlags "
     "InstanceID InstanceIndex GeometryIndex PrimitiveIndex HitKind ObjectToWorld3x4 ObjectToWorld4x3 "
     "WorldToObject3x4 WorldToObject4x3",
     "gpulab has no ray tracing"},
    {"DispatchMesh SetMeshOutputCounts", "gpulab has no mesh shaders"},
    {"tex1D tex2D tex2Dbias tex2Dgrad tex2Dlod tex2Dproj tex3D texCUBE", "call the texture's SampleLevel"},
    {"abort errorf msad4 noise", "OpenGL has nothing like it"},
};

std::map<std::string, IntrinsicEntry, std::less<>> buildTable() {
    std::map<std::string, IntrinsicEntry, std::less<>> table;
    for (const Row& row : rows)
        for (const std::string& name : split(row.names, ' '))
            table[name].rules.push_back(row.rule);
    for (const std::string& name : split(typedByCode, ' '))
        table[name] = {};
    for (const auto& [names, reason] : refusals)
        for (const std::string& name : split(names, ' '))
            table[name].refusal = reason;
    return table;
}

} // namespace

const std::map<std::string, IntrinsicEntry, std::less<>>& intrinsicTable() {
    static const auto table = buildTable();
    return table;
}

} // namespace library

bool isIntrinsic(std::string_view name) {
    return library::intrinsicTable().contains(name);
}

Names intrinsicNames() {
    Names names;
    for (const auto& [name, entry] : library::intrinsicTable())
        names.push_back(name);
    return names;
}

std::optional<std::uint32_t> builtInConstant(std::string_view name) {
    using namespace barrier_flags;
    constexpr std::pair<std::string_view, std::uint32_t> constants[] = {
        {"UAV_MEMORY", uavMemory},
        {"GROUP_SHARED_MEMORY", groupSharedMemory},
        {"NODE_INPUT_MEMORY", nodeInputMemory},
        {"NODE_OUTPUT_MEMORY", nodeOutputMemory},
        {"ALL_MEMORY", allMemory},
        {"GROUP_SYNC", groupSync},
        {"GROUP_SCOPE", groupScope},
        {"DEVICE_SCOPE", deviceScope}};
    for (const auto& [known, value] : constants)
        if (known == name)
            return value;
    return std::nullopt;
}

} // namespace gpulab::hlsl
