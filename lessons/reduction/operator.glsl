// The type and the operator. lesson.json defines T as
// the type, and TYPE and OP as the positions of the
// choices in their lists.
#pragma once

#define TYPE_UINT 0
#define TYPE_INT 1
#define TYPE_FLOAT 2

#define OP_ADD 0
#define OP_MIN 1
#define OP_MAX 2

#if TYPE == TYPE_UINT
#define T4 uvec4
#define LOWEST 0u
#define HIGHEST 0xffffffffu
#elif TYPE == TYPE_INT
#define T4 ivec4
#define LOWEST (-0x7fffffff - 1)
#define HIGHEST 0x7fffffff
#else
#define T4 vec4
#define LOWEST uintBitsToFloat(0xff800000u) // minus infinity
#define HIGHEST uintBitsToFloat(0x7f800000u)
#endif

// IDENTITY changes nothing: combine(x, IDENTITY) is x.
#if OP == OP_ADD
#define IDENTITY T(0)
#define combine(a, b) ((a) + (b))
#define subgroupCombine subgroupAdd
#define atomicCombine atomicAdd
#elif OP == OP_MIN
#define IDENTITY HIGHEST
#define combine min
#define subgroupCombine subgroupMin
#define atomicCombine atomicMin
#else
#define IDENTITY LOWEST
#define combine max
#define subgroupCombine subgroupMax
#define atomicCombine atomicMax
#endif
