// The maths library. It comes before <cmath>, whose constexpr functions would otherwise claim the device too.
#pragma once

#if defined GPULAB_VIRTUAL && !defined GPULAB_CARD_MATHS
#define GPULAB_LIBRARY(name) __sim_##name
#else
#include "card_maths.h"
#define GPULAB_LIBRARY(name) gpulab_maths::name
#endif

#define GPULAB_FUNCTION static GPULAB_DEVICE
// `body` sees x, and T as float or double.
#define GPULAB_UNARY(name, body) \
    GPULAB_FUNCTION float name(float x) { typedef float T; return body; } \
    GPULAB_FUNCTION double name(double x) { typedef double T; return body; } \
    GPULAB_FUNCTION float name##f(float x) { return name(x); } \
    namespace std { using ::name; using ::name##f; }
#define GPULAB_BINARY(name, body) \
    GPULAB_FUNCTION float name(float x, float y) { return body; } \
    GPULAB_FUNCTION double name(double x, double y) { return body; } \
    GPULAB_FUNCTION double name(float x, double y) { return name((double)x, y); } \
    GPULAB_FUNCTION double name(double x, float y) { return name(x, (double)y); } \
    GPULAB_FUNCTION float name##f(float x, float y) { return name(x, y); } \
    namespace std { using ::name; using ::name##f; }
#define GPULAB_EXACT(name, ...) sizeof x == 4 ? (decltype(x))__builtin_##name##f(__VA_ARGS__) : (decltype(x))__builtin_##name(__VA_ARGS__)
#define GPULAB_EXACT_UNARY(name) GPULAB_UNARY(name, GPULAB_EXACT(name, x))
#define GPULAB_EXACT_BINARY(name) GPULAB_BINARY(name, GPULAB_EXACT(name, x, y))
#define GPULAB_LIBRARY_UNARY(name) \
    __device__ float __sim_##name(float); \
    __device__ double __sim_##name(double); \
    GPULAB_UNARY(name, GPULAB_LIBRARY(name)(x))
#define GPULAB_LIBRARY_BINARY(name) \
    __device__ float __sim_##name(float, float); \
    __device__ double __sim_##name(double, double); \
    GPULAB_BINARY(name, GPULAB_LIBRARY(name)(x, y))

GPULAB_EXACT_UNARY(sqrt) GPULAB_EXACT_UNARY(fabs) GPULAB_EXACT_UNARY(floor) GPULAB_EXACT_UNARY(ceil)
GPULAB_EXACT_UNARY(trunc) GPULAB_EXACT_UNARY(rint) GPULAB_EXACT_UNARY(round) GPULAB_UNARY(nearbyint, rint(x))
GPULAB_EXACT_BINARY(fmin) GPULAB_EXACT_BINARY(fmax) GPULAB_EXACT_BINARY(copysign)
GPULAB_LIBRARY_UNARY(sin) GPULAB_LIBRARY_UNARY(cos) GPULAB_LIBRARY_UNARY(tan) GPULAB_LIBRARY_UNARY(sinpi)
GPULAB_LIBRARY_UNARY(cospi) GPULAB_LIBRARY_UNARY(asin) GPULAB_LIBRARY_UNARY(acos) GPULAB_LIBRARY_UNARY(atan)
GPULAB_LIBRARY_UNARY(sinh) GPULAB_LIBRARY_UNARY(cosh) GPULAB_LIBRARY_UNARY(tanh) GPULAB_LIBRARY_UNARY(asinh)
GPULAB_LIBRARY_UNARY(acosh) GPULAB_LIBRARY_UNARY(atanh) GPULAB_LIBRARY_UNARY(exp) GPULAB_LIBRARY_UNARY(exp2)
GPULAB_LIBRARY_UNARY(exp10) GPULAB_LIBRARY_UNARY(expm1) GPULAB_LIBRARY_UNARY(log) GPULAB_LIBRARY_UNARY(log2)
GPULAB_LIBRARY_UNARY(log10) GPULAB_LIBRARY_UNARY(log1p) GPULAB_LIBRARY_UNARY(cbrt) GPULAB_LIBRARY_UNARY(erf)
GPULAB_LIBRARY_UNARY(erfc) GPULAB_LIBRARY_UNARY(lgamma) GPULAB_LIBRARY_UNARY(tgamma) GPULAB_LIBRARY_UNARY(logb)
GPULAB_LIBRARY_BINARY(atan2) GPULAB_LIBRARY_BINARY(pow) GPULAB_LIBRARY_BINARY(hypot) GPULAB_LIBRARY_BINARY(fmod)
GPULAB_LIBRARY_BINARY(remainder) GPULAB_LIBRARY_BINARY(scalb)
GPULAB_BINARY(fdim, x <= y ? 0 : x - y)
GPULAB_UNARY(normcdf, erfc(x * T(-0.70710678118654752440)) / 2)
GPULAB_UNARY(rcbrt, 1 / cbrt(x))

#define GPULAB_PER_TYPE(T, f) \
    GPULAB_FUNCTION T fma(T a, T b, T c) { return __builtin_fma##f(a, b, c); } \
    GPULAB_FUNCTION T abs(T x) { return fabs(x); } \
    GPULAB_FUNCTION T pow(T x, int n) { return pow(x, (T)n); } \
    GPULAB_FUNCTION T ldexp(T x, int n) { return scalb(x, (T)n); } \
    GPULAB_FUNCTION T scalbn(T x, int n) { return scalb(x, (T)n); } \
    GPULAB_FUNCTION bool isnan(T x) { return x != x; } \
    GPULAB_FUNCTION bool isinf(T x) { return fabs(x) == (T)__builtin_inf(); } \
    GPULAB_FUNCTION bool isfinite(T x) { return fabs(x) < (T)__builtin_inf(); } \
    GPULAB_FUNCTION bool signbit(T x) { return copysign((T)1, x) < 0; } \
    GPULAB_FUNCTION T frexp(T x, int* n) { return ldexp(x, -(*n = x != 0 && isfinite(x) ? (int)logb(x) + 1 : 0)); } \
    GPULAB_FUNCTION T modf(T x, T* whole) { return *whole = trunc(x), copysign(isinf(x) ? 0 : x - *whole, x); } \
    GPULAB_FUNCTION void sincos##f(T x, T* s, T* c) { *s = sin(x), *c = cos(x); } \
    GPULAB_FUNCTION void sincospi##f(T x, T* s, T* c) { *s = sinpi(x), *c = cospi(x); } \
    GPULAB_FUNCTION long lrint##f(T x) { return rint(x); } \
    GPULAB_FUNCTION long lround##f(T x) { return round(x); } \
    GPULAB_FUNCTION long long llrint##f(T x) { return rint(x); } \
    GPULAB_FUNCTION long long llround##f(T x) { return round(x); } \
    GPULAB_FUNCTION T norm3d##f(T x, T y, T z) { return hypot(hypot(x, y), z); }
GPULAB_PER_TYPE(float, f)
GPULAB_PER_TYPE(double, )
GPULAB_FUNCTION float fmaf(float a, float b, float c) { return fma(a, b, c); }
GPULAB_FUNCTION float ldexpf(float x, int n) { return ldexp(x, n); }
GPULAB_FUNCTION float scalbnf(float x, int n) { return ldexp(x, n); }
GPULAB_FUNCTION float frexpf(float x, int* n) { return frexp(x, n); }
GPULAB_FUNCTION float modff(float x, float* whole) { return modf(x, whole); }
GPULAB_FUNCTION int abs(int x) { return x < 0 ? -x : x; }
GPULAB_FUNCTION long abs(long x) { return x < 0 ? -x : x; }
GPULAB_FUNCTION long long abs(long long x) { return x < 0 ? -x : x; }
GPULAB_FUNCTION long labs(long x) { return abs(x); }
GPULAB_FUNCTION long long llabs(long long x) { return abs(x); }
namespace std {
using ::abs, ::fma, ::fmaf, ::pow, ::ldexp, ::scalbn, ::isnan, ::isinf, ::isfinite, ::signbit, ::frexp, ::modf;
}

// Unlike the others, these are there for the host too.
#define GPULAB_MIN_MAX(A, B) \
    GPULAB_BOTH decltype((A)0 + (B)0) min(A a, B b) { return __builtin_elementwise_min(a + (B)0, b + (A)0); } \
    GPULAB_BOTH decltype((A)0 + (B)0) max(A a, B b) { return __builtin_elementwise_max(a + (B)0, b + (A)0); }
#define GPULAB_ANY_SIGNS(T) \
    GPULAB_MIN_MAX(T, T) GPULAB_MIN_MAX(unsigned T, unsigned T) GPULAB_MIN_MAX(T, unsigned T) GPULAB_MIN_MAX(unsigned T, T)
GPULAB_ANY_SIGNS(int) GPULAB_ANY_SIGNS(long) GPULAB_ANY_SIGNS(long long)
#define GPULAB_FLOAT_MIN_MAX(T, A, B, f) \
    GPULAB_BOTH T min(A a, B b) { return __builtin_fmin##f(a, b); } \
    GPULAB_BOTH T max(A a, B b) { return __builtin_fmax##f(a, b); }
GPULAB_FLOAT_MIN_MAX(float, float, float, f) GPULAB_FLOAT_MIN_MAX(double, double, double, )
GPULAB_FLOAT_MIN_MAX(double, float, double, ) GPULAB_FLOAT_MIN_MAX(double, double, float, )
GPULAB_BOTH unsigned umin(unsigned a, unsigned b) { return min(a, b); }
GPULAB_BOTH unsigned umax(unsigned a, unsigned b) { return max(a, b); }
__host__ inline float rsqrtf(float x) { return 1 / __builtin_sqrtf(x); }
__host__ inline double rsqrt(double x) { return 1 / __builtin_sqrt(x); }

// The card's own quick approximations.
GPULAB_DEVICE float rsqrtf(float x) { return __nvvm_rsqrt_approx_f(x); }
GPULAB_DEVICE float rsqrt(float x) { return rsqrtf(x); }
GPULAB_DEVICE double rsqrt(double x) { return 1 / sqrt(x); }
GPULAB_FUNCTION float __sinf(float x) { return __nvvm_sin_approx_f(x); }
GPULAB_FUNCTION float __cosf(float x) { return __nvvm_cos_approx_f(x); }
GPULAB_FUNCTION float __log2f(float x) { return __nvvm_lg2_approx_f(x); }
GPULAB_FUNCTION float __fdividef(float x, float y) { return __nvvm_div_approx_f(x, y); }
GPULAB_FUNCTION float fdividef(float x, float y) { return x / y; }
GPULAB_FUNCTION float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
GPULAB_FUNCTION void __sincosf(float x, float* s, float* c) { *s = __sinf(x), *c = __cosf(x); }
GPULAB_FUNCTION float __expf(float x) { return __nvvm_ex2_approx_f(x * 1.44269504088896340736f); }
GPULAB_FUNCTION float __exp10f(float x) { return __nvvm_ex2_approx_f(x * 3.32192809488736234787f); }
GPULAB_FUNCTION float __logf(float x) { return __log2f(x) * 0.69314718055994530942f; }
GPULAB_FUNCTION float __log10f(float x) { return __log2f(x) * 0.30102999566398119521f; }
GPULAB_FUNCTION float __powf(float x, float y) { return __nvvm_ex2_approx_f(y * __log2f(x)); }
GPULAB_DEVICE float __saturatef(float x) { return fmin(fmax(x, 0.0f), 1.0f); }
GPULAB_DEVICE float __frsqrt_rn(float x) { return 1 / sqrt((double)x); }

// These round to nearest, and are never fused.
#define GPULAB_ROUNDED(T, prefix, suffix) \
    GPULAB_DEVICE T __##prefix##add_rn(T a, T b) { return __nvvm_add_rn_##suffix(a, b); } \
    GPULAB_DEVICE T __##prefix##sub_rn(T a, T b) { return __nvvm_add_rn_##suffix(a, -b); } \
    GPULAB_DEVICE T __##prefix##mul_rn(T a, T b) { return __nvvm_mul_rn_##suffix(a, b); } \
    GPULAB_DEVICE T __##prefix##div_rn(T a, T b) { return a / b; } \
    GPULAB_DEVICE T __##prefix##rcp_rn(T a) { return 1 / a; } \
    GPULAB_DEVICE T __##prefix##sqrt_rn(T a) { return sqrt(a); }
GPULAB_ROUNDED(float, f, f)
GPULAB_ROUNDED(double, d, d)
GPULAB_DEVICE float __fmaf_rn(float a, float b, float c) { return fma(a, b, c); }
GPULAB_DEVICE double __fma_rn(double a, double b, double c) { return fma(a, b, c); }
