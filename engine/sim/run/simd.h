#pragma once

#ifdef __x86_64__
#include <emmintrin.h>
#endif

#include <cstdint>

/// What the loops over lanes need of the processor.
namespace gpulab::sim {

#ifdef __x86_64__

inline const bool hasWideVectors = [] {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}();
#define GPULAB_WIDE_VECTORS [[gnu::target("avx2,fma,bmi,bmi2,popcnt"), gnu::flatten]]

/// The top bits of 32 words, which have all bits set or none. Compilers do not find these instructions.
inline std::uint32_t signBits(const std::uint32_t* words) {
    const auto sixteen = [](const std::uint32_t* from) {
        const auto four = [=](int i) { return _mm_loadu_si128(reinterpret_cast<const __m128i*>(from) + i); };
        return static_cast<std::uint32_t>(_mm_movemask_epi8(
            _mm_packs_epi16(_mm_packs_epi32(four(0), four(1)), _mm_packs_epi32(four(2), four(3)))));
    };
    return sixteen(words) | sixteen(words + 16) << 16;
}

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

inline std::uint32_t signBits(const std::uint32_t* words) {
    std::uint32_t bits = 0;
    for (int i = 0; i < 32; ++i)
        bits |= words[i] & 1U << i;
    return bits;
}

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
