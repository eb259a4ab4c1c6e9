#include "compiler/hlsl/library/forms.h"

namespace gpulab::hlsl::library {
namespace {

constexpr std::string_view sameText = Form::sameText;

/// An intrinsic that is not here has the same name and meaning in GLSL.
constexpr Form ofIntrinsics[] = {
    {"abs", "um", "$T(@0)"},
    // Drivers' approximations lose NaN, and have no digit right for a tiny angle.
    {"sin", "f", "return abs(a) < 0.01 ? a - a * a * a / 6.0 : sin(a);",
     "return mix(sin(a), a - a * a * a / 6.0, lessThan(abs(a), $T(0.01)));"},
    {"tan", "f", "return abs(a) < 0.01 ? a + a * a * a / 3.0 : tan(a);", byComponent},
    {"asin", "f",
     "return isnan(a) || abs(a) > 1.0 ? uintBitsToFloat(0x7fc00000u) : abs(a) < 0.01 ? a + a * a * a / 6.0 : "
     "asin(a);",
     byComponent},
    {"acos", "f", "return isnan(a) || abs(a) > 1.0 ? uintBitsToFloat(0x7fc00000u) : acos(a);", byComponent},
    {"atan", "f",
     "return isnan(a) || abs(a) < 0.01 ? a - a * a * a / 3.0 : abs(a) > 1e8 ? sign(a) * 1.57079633 : "
     "atan(a);",
     byComponent},
    // As DXC expands it, so atan2(0, 0) is a quarter turn.
    {"atan2", "f",
     "if (b == 0.0 && !isnan(a)) return a < 0.0 ? -1.57079633 : 1.57079633;\n"
     "float slope = a / b;\n"
     "float angle = isnan(slope) || abs(slope) < 0.0001 ? slope : atan(clamp(slope, -1e8, 1e8));\n"
     "return b < 0.0 ? angle + (a < 0.0 ? -3.14159265 : 3.14159265) : angle;",
     byComponent},
    // Drivers subtract two exponentials, which cancel near 0 and overflow far from it.
    {"sinh", "f",
     "float s = a * a;\n"
     "if (abs(a) > 80.0) return sign(a) * exp(abs(a) - 0.69314718);\n"
     "return abs(a) < 0.5 ? a * (1.0 + s * (1.0 / 6.0 + s * (1.0 / 120.0 + s / 5040.0))) : sinh(a);",
     byComponent},
    {"cosh", "f", "return abs(a) > 80.0 ? exp(abs(a) - 0.69314718) : cosh(a);", byComponent},
    {"tanh", "f",
     "float s = a * a;\n"
     "if (isnan(a) || abs(a) < 0.125) return a * (1.0 - s * (1.0 / 3.0 - s * (2.0 / 15.0)));\n"
     "return abs(a) > 10.0 ? sign(a) : tanh(a);",
     byComponent},
    {"step", "f", "return isnan(a) || isnan(b) ? 1.0 : step(a, b);", byComponent},
    {"flush", "f", "return abs(a) < 1.17549435e-38 ? uintBitsToFloat(floatBitsToUint(a) & 0x80000000u) : a;",
     "return mix(a, uintBitsToFloat(floatBitsToUint(a) & 0x80000000u), lessThan(abs(a), "
     "$T(1.17549435e-38)));"},
    {"frac", "f", "fract(@0)"},
    {"ldexp", "f", "(@0 * exp2(@1))"},
    {"lerp", "f", "return a + c * (b - a);"},
    {"log10", "f", "(log2(@0) * 0.30103)"},
    {"mad", numbers, "(@0 * @1 + @2)"},
    {"rcp", "fd", "(1.0 / @0)"},
    {"round", "f", "roundEven(@0)"},
    {"rsqrt", "f", "inversesqrt(@0)"},
    {"sign", "i", "sign(@0)"},
    {"sign", numbers, "return int(a > $0) - int(a < $0);", byComponent},
    {"square", "f", "return a * a;"},
    {"pow", "f",
     "if (a > 0.0 && !isnan(b * log2(a))) return pow(a, b);\n"
     "if (a == 0.0 && b > 0.0) return 0.0;\n"
     "return uintBitsToFloat(a == 0.0 && b < 0.0 ? 0x7f800000u : 0x7fc00000u); // infinity or NaN",
     byComponent},
    {"isfinite", "f", "return !isnan(a) && !isinf(a);", byComponent},

    // Of a number and NaN, D3D picks the number.
    {"min", "fd", "return isnan(b) ? a : isnan(a) ? b : min(a, b);", byComponent},
    {"max", "fd", "return isnan(b) ? a : isnan(a) ? b : max(a, b);", byComponent},
    {"clamp", "fd",
     "$T raised = isnan(b) ? a : isnan(a) ? b : max(a, b);\n"
     "return isnan(c) ? raised : isnan(raised) ? c : min(raised, c);",
     byComponent},
    {"clamp", numbers, "min(max(@0, @1), @2)"},
    {"saturate", "fd", "return a > 0.0 ? min(a, $1) : $0;", byComponent},
    {"smoothstep", "f",
     "float t = (c - a) / (b - a);\n"
     "t = t > 0.0 ? min(t, 1.0) : 0.0;\n"
     "return t * t * (3.0 - 2.0 * t);",
     byComponent},

    {"sincos", "f", "b = abs(a) < 0.01 ? a - a * a * a / 6.0 : sin(a);\nc = cos(a);", byComponent, 1},
    {"modf", "f", "b = trunc(a);\nreturn a - b;", sameText, 1},
    // DXC takes the bits apart, so its mantissa has no sign, and infinity is a number like any other.
    {"frexp", "f",
     "int bits = floatBitsToInt(a);\n"
     "b = a == 0.0 ? 0.0 : float((bits >> 23 & 255) - 126);\n"
     "return a == 0.0 ? 0.0 : intBitsToFloat(bits & 0x7fffff | 0x3f000000);",
     byComponent, 1},
    {"select", "b", "mix(@2, @1, @0)"},
    {"lit", "f",
     "float specular = a < 0.0 || b < 0.0 ? 0.0 : b > 0.0 ? pow(b, c) : 0.0;\n"
     "return vec4(1.0, max(a, 0.0), specular, 1.0);"},
    {"dst", numbers, "return $T(1, a.y * b.y, a.z, b.w);"},

    {"asfloat", "i", "intBitsToFloat(@0)"},
    {"asfloat", "u", "uintBitsToFloat(@0)"},
    {"asint", "f", "floatBitsToInt(@0)"},
    {"asuint", "f", "floatBitsToUint(@0)"},
    {"asuint", "d", "uvec2 words = unpackDouble2x32(a);\nb = words.x;\nc = words.y;", byComponent, 1},
    {"asfloat", "f", "$R(@0)"},
    {"asint", "iu", "$R(@0)"},
    {"asuint", "iu", "$R(@0)"},
    {"half_bits", "f", "packHalf2x16(vec2(@0, 0.0))", byComponent},
    {"CheckAccessFullyMapped", "u", "(@0 != 0u)"},
    {"AddUint64", "u",
     "$T sum = a + b;\nfor (int i = 0; i < a.length(); i += 2) sum[i + 1] += uint(sum[i] < a[i]);\nreturn "
     "sum;"},
    {"asdouble", "u", "packDouble2x32(uvec2(@0, @1))", byComponent},
    // Without the test, NVIDIA's driver fuses this with a conversion to double, and gets it wrong.
    {"f16tof32", "u",
     "float value = unpackHalf2x16(a).x;\n"
     "return isnan(value) ? uintBitsToFloat(0x7fc00000u) : value;",
     byComponent},
    {"f32tof16", "f",
     "uint bits = packHalf2x16(vec2(a, 0.0));\n"
     "return abs(unpackHalf2x16(bits).x) > abs(a) ? bits - 1u : bits; // towards zero",
     byComponent},

    {"to_half", "f",
     "uint bits = packHalf2x16(vec2(a, 0.0));\n"
     "return unpackHalf2x16(abs(unpackHalf2x16(bits).x) > abs(a) ? bits - 1u : bits).x; // towards zero",
     byComponent},
    {"countbits", "iu", "$R(bitCount(@0))"},
    {"countbits", "lm",
     "ivec2 counts = bitCount(unpackUint2x32(uint64_t(a)));\n"
     "return uint(counts.x + counts.y);",
     byComponent},
    {"firstbitlow", "iu", "$R(findLSB(@0))"},
    {"firstbitlow", "lm",
     "ivec2 bit = findLSB(unpackUint2x32(uint64_t(a)));\n"
     "return uint(bit.x < 0 && bit.y >= 0 ? bit.y + 32 : bit.x);",
     byComponent},
    {"firstbithigh", "iu", "$R(findMSB(@0))"},
    {"firstbithigh", "lm",
     "ivec2 bit = findMSB(unpackUint2x32(uint64_t(a < $0 ? ~a : a)));\n"
     "return uint(bit.y >= 0 ? bit.y + 32 : bit.x);",
     byComponent},
    {"reversebits", "iu", "bitfieldReverse(@0)"},
    {"reversebits", "lm", "$T(packUint2x32(bitfieldReverse(unpackUint2x32(uint64_t(@0))).yx))", byComponent},

    {"D3DCOLORtoUBYTE4", "f", "ivec4(@0.zyxw * 255.001953)"},
    {"dot2add", "f", "(dot(@0, @1) + @2)"},
    {"dot4add_u8packed", "u",
     "const uvec4 shifts = uvec4(0, 8, 16, 24);\n"
     "uvec4 products = (uvec4(a) >> shifts & 255u) * (uvec4(b) >> shifts & 255u);\n"
     "return c + products.x + products.y + products.z + products.w;"},
    {"dot4add_i8packed", "u",
     "const ivec4 shifts = ivec4(24, 16, 8, 0);\n"
     "ivec4 products = (ivec4(a) << shifts >> 24) * (ivec4(b) << shifts >> 24);\n"
     "return c + products.x + products.y + products.z + products.w;"},
    {"pack_u8", "u", "a &= 255u;\nreturn a.x | a.y << 8 | a.z << 16 | a.w << 24;"},
    {"pack_s8", "i", "a &= 255;\nreturn uint(a.x | a.y << 8 | a.z << 16 | a.w << 24);"},
    {"pack_clamp_u8", "i", "a = clamp(a, 0, 255);\nreturn uint(a.x | a.y << 8 | a.z << 16 | a.w << 24);"},
    {"pack_clamp_s8", "i",
     "a = clamp(a, -128, 127) & 255;\nreturn uint(a.x | a.y << 8 | a.z << 16 | a.w << 24);"},
    {"unpack_u8u32", "u", "(uvec4(@0) >> uvec4(0, 8, 16, 24) & 255u)"},
    {"unpack_s8s32", "u", "(ivec4(@0) << ivec4(24, 16, 8, 0) >> 24)"},
    {"NonUniformResourceIndex", everything, "$T(@0)"},
    {"IsHelperLane", everything, "false"},

    {"WaveGetLaneCount", everything, "gl_SubgroupSize"},
    {"WaveGetLaneIndex", everything, "gl_SubgroupInvocationID"},
    {"WaveIsFirstLane", everything, "subgroupElect()"},
    {"WaveActiveAnyTrue", "b", "subgroupAny(@0)"},
    {"WaveActiveAllTrue", "b", "subgroupAll(@0)"},
    {"WaveActiveAllEqual", everything, "subgroupAllEqual(@0)", byComponent},
    {"WaveActiveBallot", "b", "subgroupBallot(@0)"},
    {"WaveActiveCountBits", "b", "subgroupBallotBitCount(subgroupBallot(@0))"},
    {"WavePrefixCountBits", "b", "subgroupBallotExclusiveBitCount(subgroupBallot(@0))"},
    {"WaveReadLaneFirst", everything, "subgroupBroadcastFirst(@0)"},
    {"WaveReadLaneAt", everything, "subgroupShuffle(@0, @1)"},
    {"WaveActiveSum", numbers, "subgroupAdd(@0)"},
    {"WaveActiveProduct", numbers, "subgroupMul(@0)"},
    {"WaveActiveMin", numbers, "subgroupMin(@0)"},
    {"WaveActiveMax", numbers, "subgroupMax(@0)"},
    {"WaveActiveBitAnd", numbers, "subgroupAnd(@0)"},
    {"WaveActiveBitOr", numbers, "subgroupOr(@0)"},
    {"WaveActiveBitXor", numbers, "subgroupXor(@0)"},
    {"WavePrefixSum", numbers, "subgroupExclusiveAdd(@0)"},
    {"WavePrefixProduct", numbers, "subgroupExclusiveMul(@0)"},
    {"WaveMatch", everything,
     "uvec4 present = subgroupBallot(true), same = uvec4(0);\n"
     "for (uint i = 0u; i < gl_SubgroupSize; ++i)\n"
     "    if (subgroupBallotBitExtract(present, i)) same[i / 32u] |= uint(subgroupShuffle(a, i) == a) << i % "
     "32u;\n"
     "return same;"},
    {"WaveMultiPrefixCountBits", "b", "subgroupBallotExclusiveBitCount(subgroupBallot(@0) & @1)"},
    // IDENTITY and OPERATOR are filled in.
    {"WaveMultiPrefix", numbers,
     "uvec4 present = subgroupBallot(true);\n"
     "$T result = $T(IDENTITY);\n"
     "for (uint i = 0u; i < gl_SubgroupSize; ++i) {\n"
     "    $T other = subgroupBallotBitExtract(present, i) ? subgroupShuffle(a, i) : a;\n"
     "    if (i < gl_SubgroupInvocationID && subgroupBallotBitExtract(b & present, i)) result OPERATOR= "
     "other;\n"
     "}\n"
     "return result;"},
    {"QuadReadAcrossX", everything, "subgroupShuffleXor(@0, 1u)"},
    {"QuadReadAcrossY", everything, "subgroupShuffleXor(@0, 2u)"},
    {"QuadReadAcrossDiagonal", everything, "subgroupShuffleXor(@0, 3u)"},
    {"QuadReadLaneAt", everything, "subgroupShuffle(@0, (gl_SubgroupInvocationID & ~3u) + @1)"},
    {"QuadAny", "b",
     "(subgroupBallot(@0)[gl_SubgroupInvocationID / 32u] << (28u - (gl_SubgroupInvocationID & 28u)) >> 28 "
     "!= 0u)"},
    {"QuadAll", "b",
     "(subgroupBallot(!@0)[gl_SubgroupInvocationID / 32u] << (28u - (gl_SubgroupInvocationID & 28u)) >> 28 "
     "== 0u)"},
};

} // namespace

std::span<const Form> intrinsicForms() {
    return ofIntrinsics;
}

} // namespace gpulab::hlsl::library
