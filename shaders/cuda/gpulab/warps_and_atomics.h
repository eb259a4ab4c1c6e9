#pragma once

GPULAB_DEVICE unsigned gpulab_lane() { return __nvvm_read_ptx_sreg_laneid(); }

#ifdef GPULAB_VIRTUAL
__device__ unsigned __sim_shuffle(unsigned mask, unsigned word, unsigned lane);
__device__ unsigned __sim_ballot(unsigned mask, int predicate);
__device__ unsigned __sim_match(unsigned mask, unsigned word);
__device__ unsigned __sim_activemask();
__device__ void __sim_syncwarp(unsigned mask);
__device__ int __sim_count_in_group(int predicate);

GPULAB_DEVICE unsigned gpulab_shuffle_idx(unsigned mask, unsigned word, unsigned from, int width) {
    return __sim_shuffle(mask, word, (gpulab_lane() & -width) | (from & (width - 1)));
}
GPULAB_DEVICE unsigned gpulab_shuffle_up(unsigned mask, unsigned word, unsigned by, int width) {
    return __sim_shuffle(mask, word, gpulab_lane() - (by & 31) * ((gpulab_lane() & (width - 1)) >= (by & 31)));
}
GPULAB_DEVICE unsigned gpulab_shuffle_down(unsigned mask, unsigned word, unsigned by, int width) {
    return __sim_shuffle(mask, word, gpulab_lane() + (by & 31) * ((gpulab_lane() & (width - 1)) + (by & 31) < width));
}
GPULAB_DEVICE unsigned gpulab_shuffle_bfly(unsigned mask, unsigned word, unsigned by, int width) {
    return __sim_shuffle(mask, word, gpulab_lane() ^ (by & 31) * ((gpulab_lane() ^ (by & 31)) <= (gpulab_lane() | (width - 1))));
}
GPULAB_DEVICE unsigned gpulab_match(unsigned mask, unsigned word) { return __sim_match(mask, word); }
GPULAB_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __sim_ballot(mask, predicate); }
GPULAB_DEVICE int __any_sync(unsigned mask, int predicate) { return __sim_ballot(mask, predicate) != 0; }
GPULAB_DEVICE int __all_sync(unsigned mask, int predicate) { return __sim_ballot(mask, !predicate) == 0; }
GPULAB_DEVICE unsigned __activemask() { return __sim_activemask(); }
GPULAB_DEVICE void __syncwarp(unsigned mask = ~0u) { __sim_syncwarp(mask); }
GPULAB_DEVICE int __syncthreads_count(int predicate) { return __sim_count_in_group(predicate); }
#else
#define GPULAB_SHUFFLE_WORD(mode, last) \
    GPULAB_DEVICE unsigned gpulab_shuffle_##mode(unsigned mask, unsigned word, unsigned operand, int width) { \
        return __nvvm_shfl_sync_##mode##_i32(mask, word, operand, (32 - width) << 8 | last); \
    }
GPULAB_SHUFFLE_WORD(idx, 31)
GPULAB_SHUFFLE_WORD(up, 0)
GPULAB_SHUFFLE_WORD(down, 31)
GPULAB_SHUFFLE_WORD(bfly, 31)
GPULAB_DEVICE unsigned gpulab_match(unsigned mask, unsigned word) { return __nvvm_match_any_sync_i32(mask, word); }
GPULAB_DEVICE unsigned __ballot_sync(unsigned mask, int predicate) { return __nvvm_vote_ballot_sync(mask, predicate); }
GPULAB_DEVICE int __any_sync(unsigned mask, int predicate) { return __nvvm_vote_any_sync(mask, predicate); }
GPULAB_DEVICE int __all_sync(unsigned mask, int predicate) { return __nvvm_vote_all_sync(mask, predicate); }
GPULAB_DEVICE unsigned __activemask() {
    unsigned mask;
    asm volatile("activemask.b32 %0;" : "=r"(mask));
    return mask;
}
GPULAB_DEVICE void __syncwarp(unsigned mask = ~0u) { __nvvm_bar_warp_sync(mask); }
GPULAB_DEVICE int __syncthreads_count(int predicate) {
    int count;
    asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }" : "=r"(count) : "r"(predicate) : "memory");
    return count;
}
#endif
GPULAB_DEVICE int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
GPULAB_DEVICE int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
GPULAB_DEVICE int __uni_sync(unsigned mask, int predicate) { return __all_sync(mask, predicate) | !__any_sync(mask, predicate); }

// A value of any type goes word by word.
template <class T> struct gpulab_words {
    unsigned word[(sizeof(T) + 3) / 4] = {};
    GPULAB_DEVICE gpulab_words(const T& value) { __builtin_memcpy(word, &value, sizeof(T)); }
};
#define GPULAB_SHUFFLE(name, mode) \
    template <class T> GPULAB_DEVICE T name(unsigned mask, T value, int operand, int width = 32) { \
        if constexpr (sizeof(T) == 4) \
            return gpulab_bits<T>(gpulab_shuffle_##mode(mask, gpulab_bits<unsigned>(value), operand, width)); \
        gpulab_words<T> words(value); \
        for (unsigned& word : words.word) \
            word = gpulab_shuffle_##mode(mask, word, operand, width); \
        __builtin_memcpy(&value, words.word, sizeof(T)); \
        return value; \
    }
GPULAB_SHUFFLE(__shfl_sync, idx)
GPULAB_SHUFFLE(__shfl_up_sync, up)
GPULAB_SHUFFLE(__shfl_down_sync, down)
GPULAB_SHUFFLE(__shfl_xor_sync, bfly)

template <class T> GPULAB_DEVICE unsigned __match_any_sync(unsigned mask, T value) {
    unsigned same = mask;
    for (unsigned word : gpulab_words<T>(value).word)
        same &= gpulab_match(mask, word);
    return same;
}
template <class T> GPULAB_DEVICE unsigned __match_all_sync(unsigned mask, T value, int* all) {
    *all = __match_any_sync(mask, value) == __ballot_sync(mask, 1);
    return *all ? mask : 0;
}

#if __CUDA_ARCH__ >= 800
#define GPULAB_REDUCE(name, T, type, combined) \
    GPULAB_DEVICE T __reduce_##name##_sync(unsigned mask, T value) { \
        asm volatile("redux.sync." #name "." #type " %0, %0, %1;" : "+r"(value) : "r"(mask)); \
        return value; \
    }
#else
#define GPULAB_REDUCE(name, T, type, combined) \
    GPULAB_DEVICE T __reduce_##name##_sync(unsigned mask, T value) { \
        unsigned rest = __ballot_sync(mask, 1); \
        T a = __shfl_sync(mask, value, __ffs(rest) - 1); \
        while (rest &= rest - 1) { \
            const T b = __shfl_sync(mask, value, __ffs(rest) - 1); \
            a = combined; \
        } \
        return a; \
    }
#endif
GPULAB_REDUCE(add, int, s32, a + b)
GPULAB_REDUCE(min, int, s32, min(a, b))
GPULAB_REDUCE(max, int, s32, max(a, b))
GPULAB_REDUCE(add, unsigned, u32, a + b)
GPULAB_REDUCE(min, unsigned, u32, min(a, b))
GPULAB_REDUCE(max, unsigned, u32, max(a, b))
GPULAB_REDUCE(and, unsigned, b32, a & b)
GPULAB_REDUCE(or, unsigned, b32, a | b)
GPULAB_REDUCE(xor, unsigned, b32, a ^ b)

#define GPULAB_ATOMIC_AS(name, T, result) \
    GPULAB_DEVICE T name(T* address, T value) { return result; } \
    GPULAB_DEVICE T name##_block(T* address, T value) { return result; } \
    GPULAB_DEVICE T name##_system(T* address, T value) { return result; }
#ifdef GPULAB_VIRTUAL
#define GPULAB_ATOMIC(name, T, op, onCard) \
    __device__ T __sim_atomic_##op(T*, T); \
    GPULAB_ATOMIC_AS(name, T, __sim_atomic_##op(address, value))
#define GPULAB_CAS(T) \
    __device__ T __sim_atomic_cmpxchg(T*, T, T); \
    GPULAB_DEVICE T atomicCAS(T* address, T expected, T value) { return __sim_atomic_cmpxchg(address, expected, value); }
#else
#define GPULAB_ATOMIC(name, T, op, onCard) GPULAB_ATOMIC_AS(name, T, onCard)
#define GPULAB_CAS(T) \
    GPULAB_DEVICE T atomicCAS(T* address, T expected, T value) { \
        __atomic_compare_exchange_n(address, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED); \
        return expected; \
    }
#endif
#define GPULAB_FETCH(name, T, op) GPULAB_ATOMIC(name, T, op, __atomic_fetch_##op(address, value, __ATOMIC_RELAXED))
#define GPULAB_INTEGER_ATOMICS(T) \
    GPULAB_FETCH(atomicAdd, T, add) GPULAB_FETCH(atomicSub, T, sub) GPULAB_FETCH(atomicMin, T, min) \
    GPULAB_FETCH(atomicMax, T, max) GPULAB_FETCH(atomicAnd, T, and) GPULAB_FETCH(atomicOr, T, or) \
    GPULAB_FETCH(atomicXor, T, xor) \
    GPULAB_ATOMIC(atomicExch, T, xchg, __atomic_exchange_n(address, value, __ATOMIC_RELAXED)) \
    GPULAB_CAS(T) \
    GPULAB_DEVICE T atomicCAS_block(T* address, T expected, T value) { return atomicCAS(address, expected, value); } \
    GPULAB_DEVICE T atomicCAS_system(T* address, T expected, T value) { return atomicCAS(address, expected, value); }
GPULAB_INTEGER_ATOMICS(int)
GPULAB_INTEGER_ATOMICS(unsigned)
GPULAB_INTEGER_ATOMICS(long long)
GPULAB_INTEGER_ATOMICS(unsigned long long)
GPULAB_FETCH(atomicAdd, float, add)
GPULAB_FETCH(atomicAdd, double, add)
GPULAB_ATOMIC(atomicExch, float, xchg, __int_as_float(atomicExch((int*)address, __float_as_int(value))))
GPULAB_ATOMIC(atomicInc, unsigned, inc_wrap, __nvvm_atom_inc_gen_ui(address, value))
GPULAB_ATOMIC(atomicDec, unsigned, dec_wrap, __nvvm_atom_dec_gen_ui(address, value))
