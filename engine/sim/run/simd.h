#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

/// What the loops over lanes need of the processor.
namespace gpulab::sim {

#ifdef __x86_64__

inline const bool hasWideVectors = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}();
#define GPULAB_WIDE_VECTORS [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]

/// While it lives, this thread takes denormals for 0.
class FlushedDenormals {
public:
    explicit FlushedDenormals(bool flush) { _mm_setcsr(before_ | (flush ? 0x8040 : 0)); }
    FlushedDenormals(const FlushedDenormals&) = delete;
    ~FlushedDenormals() { _mm_setcsr(before_); }

private:
    unsigned before_ = _mm_getcsr();
};

#else

constexpr bool hasWideVectors = false;
#define GPULAB_WIDE_VECTORS

struct FlushedDenormals {
    explicit FlushedDenormals(bool) {}
};

#endif

template <class Work>
GPULAB_WIDE_VECTORS auto withWideVectors(const Work& work) {
    return work();
}

/// Runs the work, compiled for the widest vectors that this processor has. The results are the same bits.
template <class Work>
auto vectorised(const Work& work) {
    return hasWideVectors ? withWideVectors(work) : work();
}

} // namespace gpulab::sim
