#pragma once

constexpr int BLOCK = 256;
// One bit for each lane that takes part.
constexpr unsigned ALL_LANES = 0xffffffff;

// Lane 0 gets the sum of the warp's 32 values.
__device__ inline int warpSum(int value) {
    // TODO: task 2. This adds only lanes 0 and 16.
    value += __shfl_down_sync(ALL_LANES, value, 16);
    return value;
}

// Thread 0 gets the sum of the block's values.
__device__ inline int blockSum(int value) {
    __shared__ int ofWarp[BLOCK / 32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;

    value = warpSum(value);
    if (lane == 0)
        ofWarp[warp] = value;
    __syncthreads();
    if (warp == 0)
        value = warpSum(
            lane < BLOCK / 32 ? ofWarp[lane] : 0);
    return value;
}
