#pragma once

constexpr int BLOCK = 256;
// One bit for each lane that takes part.
constexpr unsigned ALL_LANES = 0xffffffff;

// Lane 0 gets the sum of the warp's 32 values.
__device__ inline int warpSum(int value) {
    for (int gap = 16; gap > 0; gap /= 2)
        value += __shfl_down_sync(ALL_LANES, value, gap);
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
