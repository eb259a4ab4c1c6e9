// A function named __sim_NAME is the simulator's built-in NAME; see engine/sim/lower. A card gets PTX instead.
#pragma once

#include <__clang_cuda_builtin_vars.h>

#define GPULAB_CONVERSIONS(type) \
    GPULAB_DEVICE type::operator uint3() const { return {x, y, z}; } \
    GPULAB_DEVICE type::operator dim3() const { return {x, y, z}; }
GPULAB_CONVERSIONS(__cuda_builtin_threadIdx_t)
GPULAB_CONVERSIONS(__cuda_builtin_blockIdx_t)
GPULAB_CONVERSIONS(__cuda_builtin_blockDim_t)
GPULAB_CONVERSIONS(__cuda_builtin_gridDim_t)

extern "C" {
__device__ int printf(const char* format, ...);
__device__ void* malloc(size_t bytes) __attribute__((nothrow));
__device__ void free(void* pointer) __attribute__((nothrow));
__device__ void __assertfail(const char* condition, const char* file, unsigned line, const char* function, size_t charBytes);
GPULAB_DEVICE void __assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    __assertfail(condition, file, line, function, 1);
}
#ifdef _WIN32
GPULAB_DEVICE void _assert(const char* condition, const char* file, unsigned line) {
    __assertfail(condition, file, line, "", 1);
}
GPULAB_DEVICE void _wassert(const wchar_t* condition, const wchar_t* file, unsigned line) {
    __assertfail((const char*)condition, (const char*)file, line, "", sizeof(wchar_t));
}
#endif
}
static GPULAB_DEVICE void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
static GPULAB_DEVICE void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
GPULAB_DEVICE void __trap() { __builtin_trap(); }
static GPULAB_DEVICE long clock() { return __nvvm_read_ptx_sreg_clock64(); }
GPULAB_DEVICE long long clock64() { return __nvvm_read_ptx_sreg_clock64(); }

GPULAB_DEVICE void __threadfence_block() { __nvvm_membar_cta(); }
GPULAB_DEVICE void __threadfence() { __nvvm_membar_gl(); }
GPULAB_DEVICE void __threadfence_system() { __nvvm_membar_sys(); }

template <class To, class From> GPULAB_BOTH To gpulab_bits(From from) { return __builtin_bit_cast(To, from); }
GPULAB_DEVICE int __float_as_int(float x) { return gpulab_bits<int>(x); }
GPULAB_DEVICE unsigned __float_as_uint(float x) { return gpulab_bits<unsigned>(x); }
GPULAB_DEVICE float __int_as_float(int x) { return gpulab_bits<float>(x); }
GPULAB_DEVICE float __uint_as_float(unsigned x) { return gpulab_bits<float>(x); }
GPULAB_DEVICE long long __double_as_longlong(double x) { return gpulab_bits<long long>(x); }
GPULAB_DEVICE double __longlong_as_double(long long x) { return gpulab_bits<double>(x); }
GPULAB_DEVICE int __double2loint(double x) { return __double_as_longlong(x); }
GPULAB_DEVICE int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
GPULAB_DEVICE double __hiloint2double(int high, int low) {
    return gpulab_bits<double>((unsigned long long)high << 32 | (unsigned)low);
}

#define GPULAB_ROUNDINGS(name, To, From, f) \
    GPULAB_DEVICE To name##_rn(From x) { return __builtin_rint##f(x); } \
    GPULAB_DEVICE To name##_rz(From x) { return x; } \
    GPULAB_DEVICE To name##_rd(From x) { return __builtin_floor##f(x); } \
    GPULAB_DEVICE To name##_ru(From x) { return __builtin_ceil##f(x); }
GPULAB_ROUNDINGS(__float2int, int, float, f)
GPULAB_ROUNDINGS(__float2uint, unsigned, float, f)
GPULAB_ROUNDINGS(__float2ll, long long, float, f)
GPULAB_ROUNDINGS(__double2int, int, double, )
GPULAB_ROUNDINGS(__double2uint, unsigned, double, )
GPULAB_ROUNDINGS(__double2ll, long long, double, )
GPULAB_DEVICE float __int2float_rn(int x) { return x; }
GPULAB_DEVICE float __uint2float_rn(unsigned x) { return x; }
GPULAB_DEVICE float __ll2float_rn(long long x) { return x; }
GPULAB_DEVICE float __double2float_rn(double x) { return x; }
GPULAB_DEVICE double __int2double_rn(int x) { return x; }

GPULAB_DEVICE int __popc(unsigned x) { return __builtin_popcount(x); }
GPULAB_DEVICE int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
GPULAB_DEVICE int __clz(int x) { return x ? __builtin_clz(x) : 32; }
GPULAB_DEVICE int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
GPULAB_DEVICE int __ffs(int x) { return __builtin_ffs(x); }
GPULAB_DEVICE int __ffsll(long long x) { return __builtin_ffsll(x); }
GPULAB_DEVICE unsigned __brev(unsigned x) { return __builtin_bitreverse32(x); }
GPULAB_DEVICE unsigned long long __brevll(unsigned long long x) { return __builtin_bitreverse64(x); }
GPULAB_DEVICE int __mul24(int a, int b) { return (unsigned)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8); }
GPULAB_DEVICE unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
GPULAB_DEVICE int __mulhi(int a, int b) { return (long long)a * b >> 32; }
GPULAB_DEVICE unsigned __umulhi(unsigned a, unsigned b) { return (unsigned long long)a * b >> 32; }
GPULAB_DEVICE int __hadd(int a, int b) { return ((long long)a + b) >> 1; }
GPULAB_DEVICE unsigned __sad(int a, int b, unsigned sum) { return sum + (a > b ? (unsigned)a - b : (unsigned)b - a); }
GPULAB_DEVICE unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + (a > b ? a - b : b - a); }
GPULAB_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
    return ((unsigned long long)high << 32 | low) << (shift & 31) >> 32;
}
GPULAB_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
    return ((unsigned long long)high << 32 | low) >> (shift & 31);
}
GPULAB_DEVICE unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
#if defined(__CUDA_ARCH__) && !defined(GPULAB_VIRTUAL)
    return __nvvm_prmt(low, high, selector & 0x7777);
#else
    unsigned result = 0;
    for (int i = 0; i < 4; i++)
        result |= (((unsigned long long)high << 32 | low) >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
    return result;
#endif
}
#define GPULAB_DP4A(T, Byte) \
    GPULAB_DEVICE T __dp4a(T a, T b, T sum) { \
        for (int i = 0; i < 32; i += 8) \
            sum += (Byte)(a >> i) * (Byte)(b >> i); \
        return sum; \
    }
GPULAB_DP4A(int, signed char)
GPULAB_DP4A(unsigned, unsigned char)

// Cache hints change no result. One that passes by L1 sees other groups' writes, as a volatile access does.
template <class T> GPULAB_DEVICE T __ldg(const T* pointer) { return *pointer; }
template <class T> GPULAB_DEVICE T __ldca(const T* pointer) { return *pointer; }
template <class T> GPULAB_DEVICE T __ldcs(const T* pointer) { return *pointer; }
template <class T> GPULAB_DEVICE T __ldcg(const T* pointer) {
    if constexpr (__is_class(T))
        return *pointer;
    else
        return *(const volatile T*)pointer;
}
template <class T> GPULAB_DEVICE void __stcs(T* pointer, T value) { *pointer = value; }
template <class T> GPULAB_DEVICE void __stcg(T* pointer, T value) { *pointer = value; }

#ifdef GPULAB_VIRTUAL
__device__ long long __sim_mul_hi(long long, long long);
__device__ unsigned long long __sim_mul_hi(unsigned long long, unsigned long long);
GPULAB_DEVICE long long __mul64hi(long long a, long long b) { return __sim_mul_hi(a, b); }
GPULAB_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) { return __sim_mul_hi(a, b); }
GPULAB_DEVICE void __nanosleep(unsigned) {}
#else
GPULAB_DEVICE long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
GPULAB_DEVICE unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
    return (unsigned __int128)a * b >> 64;
}
GPULAB_DEVICE void __nanosleep(unsigned ns) { asm volatile("nanosleep.u32 %0;" ::"r"(ns)); }
#endif
