// Halves are stored in 16 bits. Arithmetic goes through floats, and is rounded after each operation.
#pragma once

#include "cuda_runtime.h"

GPULAB_BOTH unsigned short gpulab_to_half(float x);
GPULAB_BOTH float gpulab_from_half(unsigned short bits);
#if defined __CUDA_ARCH__ && defined GPULAB_VIRTUAL
__device__ unsigned __sim_to_half(float);
__device__ float __sim_from_half(unsigned);
GPULAB_BOTH unsigned short gpulab_to_half(float x) { return __sim_to_half(x); }
GPULAB_BOTH float gpulab_from_half(unsigned short bits) { return __sim_from_half(bits); }
#elif defined __CUDA_ARCH__
GPULAB_BOTH unsigned short gpulab_to_half(float x) {
    unsigned short bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}
GPULAB_BOTH float gpulab_from_half(unsigned short bits) {
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}
#else
extern "C" unsigned short __cudaFloatToHalf(float x);
extern "C" float __cudaHalfToFloat(unsigned short bits);
GPULAB_BOTH unsigned short gpulab_to_half(float x) { return __cudaFloatToHalf(x); }
GPULAB_BOTH float gpulab_from_half(unsigned short bits) { return __cudaHalfToFloat(bits); }
#endif

struct __half {
    unsigned short bits;
    __half() = default;
    template <class T, class = char[__is_arithmetic(T) ? 1 : -1]> GPULAB_BOTH __half(T x) : bits(gpulab_to_half(x)) {}
    GPULAB_BOTH operator float() const { return gpulab_from_half(bits); }
};
struct __align__(4) __half2 {
    __half x, y;
    __half2() = default;
    GPULAB_BOTH __half2(__half x, __half y) : x(x), y(y) {}
};
typedef __half half;
typedef __half2 half2;

GPULAB_BOTH __half __float2half(float x) { return x; }
GPULAB_BOTH __half __float2half_rn(float x) { return x; }
GPULAB_BOTH __half __double2half(double x) { return x; }
GPULAB_BOTH __half __int2half_rn(int x) { return x; }
GPULAB_BOTH float __half2float(__half x) { return x; }
GPULAB_BOTH int __half2int_rn(__half x) { return __builtin_rintf(x); }
GPULAB_BOTH int __half2int_rz(__half x) { return (float)x; }
GPULAB_BOTH unsigned short __half_as_ushort(__half x) { return x.bits; }
GPULAB_BOTH short __half_as_short(__half x) { return x.bits; }
GPULAB_BOTH __half __ushort_as_half(unsigned short bits) { return __builtin_bit_cast(__half, bits); }
GPULAB_BOTH __half __short_as_half(short bits) { return __ushort_as_half(bits); }
GPULAB_BOTH __half2 make_half2(__half x, __half y) { return {x, y}; }
GPULAB_BOTH __half2 __halves2half2(__half x, __half y) { return {x, y}; }
GPULAB_BOTH __half2 __half2half2(__half x) { return {x, x}; }
GPULAB_BOTH __half2 __float2half2_rn(float x) { return {x, x}; }
GPULAB_BOTH __half2 __floats2half2_rn(float x, float y) { return {x, y}; }
GPULAB_BOTH __half2 __float22half2_rn(float2 v) { return {v.x, v.y}; }
GPULAB_BOTH float2 __half22float2(__half2 v) { return {v.x, v.y}; }
GPULAB_BOTH __half __low2half(__half2 v) { return v.x; }
GPULAB_BOTH __half __high2half(__half2 v) { return v.y; }
GPULAB_BOTH float __low2float(__half2 v) { return v.x; }
GPULAB_BOTH float __high2float(__half2 v) { return v.y; }

// As templates, they do not compete with the operators of floats where only one side is a half.
template <class T, class Result = T> struct gpulab_if_half;
template <class Result> struct gpulab_if_half<__half, Result> { typedef Result type; };
#define GPULAB_HALF_OPERATOR(op, name) \
    template <class T> GPULAB_BOTH typename gpulab_if_half<T>::type operator op(T a, T b) { return (float)a op (float)b; } \
    GPULAB_BOTH __half2 operator op(__half2 a, __half2 b) { return {a.x op b.x, a.y op b.y}; } \
    GPULAB_BOTH __half& operator op##=(__half& a, __half b) { return a = a op b; } \
    GPULAB_BOTH __half2& operator op##=(__half2& a, __half2 b) { return a = a op b; } \
    GPULAB_BOTH __half __h##name(__half a, __half b) { return a op b; } \
    GPULAB_BOTH __half2 __h##name##2(__half2 a, __half2 b) { return a op b; }
GPULAB_HALF_OPERATOR(+, add)
GPULAB_HALF_OPERATOR(-, sub)
GPULAB_HALF_OPERATOR(*, mul)
GPULAB_HALF_OPERATOR(/, div)
#define __h2div __hdiv2
GPULAB_BOTH __half operator-(__half a) { return __ushort_as_half(a.bits ^ 0x8000); }
GPULAB_BOTH __half __hneg(__half a) { return -a; }
GPULAB_BOTH __half __habs(__half a) { return __ushort_as_half(a.bits & 0x7fff); }
GPULAB_BOTH __half __hfma(__half a, __half b, __half c) { return __builtin_fmaf(a, b, c); }
GPULAB_BOTH __half2 __hfma2(__half2 a, __half2 b, __half2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; }
GPULAB_BOTH __half __hmin(__half a, __half b) { return __builtin_fminf(a, b); }
GPULAB_BOTH __half __hmax(__half a, __half b) { return __builtin_fmaxf(a, b); }
GPULAB_BOTH __half2 __hmin2(__half2 a, __half2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }
GPULAB_BOTH __half2 __hmax2(__half2 a, __half2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }
GPULAB_BOTH bool __hisnan(__half a) { return (a.bits & 0x7fff) > 0x7c00; }
GPULAB_BOTH bool __heq(__half a, __half b) { return a == b; }
GPULAB_BOTH bool __hne(__half a, __half b) { return a < b || a > b; }
GPULAB_BOTH bool __hlt(__half a, __half b) { return a < b; }
GPULAB_BOTH bool __hle(__half a, __half b) { return a <= b; }
GPULAB_BOTH bool __hgt(__half a, __half b) { return a > b; }
GPULAB_BOTH bool __hge(__half a, __half b) { return a >= b; }

#ifdef __CUDA__
#define GPULAB_HALF_FUNCTION(name) \
    GPULAB_DEVICE __half h##name(__half x) { return name##f(x); } \
    GPULAB_DEVICE __half2 h2##name(__half2 v) { return {name##f(v.x), name##f(v.y)}; }
GPULAB_HALF_FUNCTION(sqrt) GPULAB_HALF_FUNCTION(rsqrt) GPULAB_HALF_FUNCTION(exp) GPULAB_HALF_FUNCTION(exp2)
GPULAB_HALF_FUNCTION(log) GPULAB_HALF_FUNCTION(log2) GPULAB_HALF_FUNCTION(sin) GPULAB_HALF_FUNCTION(cos)
GPULAB_HALF_FUNCTION(floor) GPULAB_HALF_FUNCTION(ceil)

GPULAB_DEVICE __half atomicAdd(__half* address, __half value) {
    const int shift = ((size_t)address & 2) * 8;
    unsigned* const word = (unsigned*)(address - shift / 16);
    for (unsigned seen = atomicOr(word, 0u);;) {
        const __half old = __ushort_as_half(seen >> shift);
        const unsigned found = atomicCAS(word, seen, (seen & ~(0xffffu << shift)) | (unsigned)(old + value).bits << shift);
        if (found == seen)
            return old;
        seen = found;
    }
}
#endif
