// Cooperative groups: blocks, and tiles of up to a warp.
#pragma once

#include "cuda_runtime.h"

namespace cooperative_groups {

// A block, or some lanes of a warp.
class thread_group {
public:
    GPULAB_DEVICE explicit thread_group(unsigned lanes = 0) : lanes_(lanes) {}
    GPULAB_DEVICE void sync() const { lanes_ ? __syncwarp(lanes_) : __syncthreads(); }
    GPULAB_DEVICE unsigned size() const { return lanes_ ? __popc(lanes_) : threadsInBlock(); }
    GPULAB_DEVICE unsigned num_threads() const { return size(); }
    GPULAB_DEVICE unsigned thread_rank() const { return lanes_ ? __popc(lanes_ & ((1u << gpulab_lane()) - 1)) : rankInBlock(); }

protected:
    static GPULAB_DEVICE unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }
    static GPULAB_DEVICE unsigned rankInBlock() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static GPULAB_DEVICE unsigned lanesOfTile(unsigned size) { return ~0u >> (32 - size) << (gpulab_lane() & -size); }
    friend __device__ thread_group tiled_partition(const thread_group&, unsigned);

    unsigned lanes_;
};

struct thread_block : thread_group {
    GPULAB_DEVICE thread_block() {}
    static GPULAB_DEVICE void sync() { __syncthreads(); }
    static GPULAB_DEVICE unsigned size() { return threadsInBlock(); }
    static GPULAB_DEVICE unsigned num_threads() { return threadsInBlock(); }
    static GPULAB_DEVICE unsigned thread_rank() { return rankInBlock(); }
    static GPULAB_DEVICE dim3 group_index() { return blockIdx; }
    static GPULAB_DEVICE dim3 thread_index() { return threadIdx; }
    static GPULAB_DEVICE dim3 group_dim() { return blockDim; }
    static GPULAB_DEVICE dim3 dim_threads() { return blockDim; }
};

template <unsigned Size, class Parent = void> struct thread_block_tile : thread_group {
    static_assert(Size <= 32 && (Size & (Size - 1)) == 0, "in gpulab a tile has 1, 2, 4, 8, 16 or 32 threads");

    GPULAB_DEVICE thread_block_tile(unsigned rankInParent, unsigned parentSize)
        : thread_group(mask()), rank_(rankInParent / Size), count_((parentSize + Size - 1) / Size) {}
    template <class Other> GPULAB_DEVICE thread_block_tile(const thread_block_tile<Size, Other>& other)
        : thread_group(mask()), rank_(other.meta_group_rank()), count_(other.meta_group_size()) {}
    static GPULAB_DEVICE void sync() { __syncwarp(mask()); }
    static GPULAB_DEVICE constexpr unsigned size() { return Size; }
    static GPULAB_DEVICE constexpr unsigned num_threads() { return Size; }
    static GPULAB_DEVICE unsigned thread_rank() { return gpulab_lane() & (Size - 1); }
    GPULAB_DEVICE unsigned meta_group_rank() const { return rank_; }
    GPULAB_DEVICE unsigned meta_group_size() const { return count_; }

    template <class T> GPULAB_DEVICE T shfl(T value, int from) const { return __shfl_sync(mask(), value, from, Size); }
    template <class T> GPULAB_DEVICE T shfl_up(T value, int by) const { return __shfl_up_sync(mask(), value, by, Size); }
    template <class T> GPULAB_DEVICE T shfl_down(T value, int by) const { return __shfl_down_sync(mask(), value, by, Size); }
    template <class T> GPULAB_DEVICE T shfl_xor(T value, int by) const { return __shfl_xor_sync(mask(), value, by, Size); }
    GPULAB_DEVICE int any(int predicate) const { return __any_sync(mask(), predicate); }
    GPULAB_DEVICE int all(int predicate) const { return __all_sync(mask(), predicate); }
    GPULAB_DEVICE unsigned ballot(int predicate) const { return __ballot_sync(mask(), predicate) >> first(); }
    template <class T> GPULAB_DEVICE unsigned match_any(T value) const { return __match_any_sync(mask(), value) >> first(); }
    template <class T> GPULAB_DEVICE unsigned match_all(T value, int& all) const {
        return __match_all_sync(mask(), value, &all) >> first();
    }
    static GPULAB_DEVICE unsigned mask() { return Size == 32 ? ~0u : lanesOfTile(Size); }

private:
    static GPULAB_DEVICE unsigned first() { return gpulab_lane() & -Size; }

    unsigned rank_, count_;
};

struct coalesced_group : thread_group {
    GPULAB_DEVICE explicit coalesced_group(unsigned lanes) : thread_group(lanes) {}
    GPULAB_DEVICE unsigned meta_group_rank() const { return 0; }
    GPULAB_DEVICE unsigned meta_group_size() const { return 1; }
    template <class T> GPULAB_DEVICE T shfl(T value, unsigned from) const {
        unsigned rest = lanes_;
        for (from %= size(); from > 0; from--)
            rest &= rest - 1;
        return __shfl_sync(lanes_, value, __ffs(rest) - 1);
    }
    template <class T> GPULAB_DEVICE T shfl_up(T value, unsigned by) const {
        return shfl(value, thread_rank() - by * (thread_rank() >= by));
    }
    template <class T> GPULAB_DEVICE T shfl_down(T value, unsigned by) const {
        return shfl(value, thread_rank() + by * (thread_rank() + by < size()));
    }
    GPULAB_DEVICE int any(int predicate) const { return __any_sync(lanes_, predicate); }
    GPULAB_DEVICE int all(int predicate) const { return __all_sync(lanes_, predicate); }
    GPULAB_DEVICE unsigned ballot(int predicate) const { return __reduce_or_sync(lanes_, (predicate ? 1u : 0u) << thread_rank()); }
    GPULAB_DEVICE unsigned mask() const { return lanes_; }
};

struct grid_group {
    void __device__ sync() const __attribute__((unavailable("gpulab has no barrier across a grid; use a second launch")));
    static GPULAB_DEVICE size_t num_blocks() { return (size_t)gridDim.x * gridDim.y * gridDim.z; }
    static GPULAB_DEVICE size_t block_rank() { return ((size_t)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x; }
    static GPULAB_DEVICE size_t size() { return num_blocks() * thread_block::size(); }
    static GPULAB_DEVICE size_t num_threads() { return size(); }
    static GPULAB_DEVICE size_t thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
};

GPULAB_DEVICE thread_block this_thread_block() { return {}; }
GPULAB_DEVICE grid_group this_grid() { return {}; }
GPULAB_DEVICE thread_block_tile<1> this_thread() { return {thread_block::thread_rank(), thread_block::size()}; }
GPULAB_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template <unsigned Size, class Parent> GPULAB_DEVICE thread_block_tile<Size, Parent> tiled_partition(const Parent& parent) {
    return {parent.thread_rank(), parent.size()};
}
GPULAB_DEVICE thread_group tiled_partition(const thread_group& parent, unsigned size) {
    return thread_group(parent.lanes_ ? __match_any_sync(parent.lanes_, parent.thread_rank() / size) : thread_group::lanesOfTile(size));
}
template <class Group, class Label> GPULAB_DEVICE coalesced_group labeled_partition(const Group& group, Label label) {
    return coalesced_group(__match_any_sync(group.mask(), label));
}
template <class Group> GPULAB_DEVICE coalesced_group binary_partition(const Group& group, bool side) {
    return labeled_partition(group, (int)side);
}
template <class Group> GPULAB_DEVICE void sync(const Group& group) { group.sync(); }

#define GPULAB_FUNCTOR(name, result) \
    template <class T> struct name { GPULAB_DEVICE T operator()(T a, T b) const { return result; } };
GPULAB_FUNCTOR(plus, a + b)
GPULAB_FUNCTOR(less, b < a ? b : a)
GPULAB_FUNCTOR(greater, a < b ? b : a)
GPULAB_FUNCTOR(bit_and, a & b)
GPULAB_FUNCTOR(bit_or, a | b)
GPULAB_FUNCTOR(bit_xor, a ^ b)

template <class Group, class T, class Combine = plus<T>>
GPULAB_DEVICE T inclusive_scan(const Group& group, T value, Combine combine = {}) {
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const T before = group.shfl_up(value, by);
        if (group.thread_rank() >= by)
            value = combine(before, value);
    }
    return value;
}
template <class Group, class T, class Combine = plus<T>>
GPULAB_DEVICE T exclusive_scan(const Group& group, T value, Combine combine = {}) {
    const T before = group.shfl_up(inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : before;
}
template <class T, class Combine> GPULAB_DEVICE T reduce(const coalesced_group& group, T value, Combine combine) {
    return group.shfl(inclusive_scan(group, value, combine), group.size() - 1);
}
template <unsigned Size, class Parent, class T, class Combine>
GPULAB_DEVICE T reduce(const thread_block_tile<Size, Parent>& tile, T value, Combine combine) {
    for (unsigned by = Size / 2; by > 0; by /= 2)
        value = combine(value, tile.shfl_xor(value, by));
    return value;
}

} // namespace cooperative_groups
