#pragma once

constexpr unsigned ALL_LANES = 0xffffffff;

// The sum over this lane and those before it.
__device__ unsigned warpScan(unsigned value) {
    #pragma unroll
    for (unsigned gap = 1; gap < 32; gap *= 2) {
        unsigned left = __shfl_up_sync(ALL_LANES, value, gap);
        if (threadIdx.x % 32 >= gap)
            value += left;
    }
    return value;
}

// The sum over the threads before this one, in a block
// of 256. `warpSums` is shared, and has 8 places.
__device__ unsigned sumBefore(unsigned value,
                              unsigned* warpSums) {
    unsigned warp = threadIdx.x / 32;
    unsigned through = warpScan(value);
    if (threadIdx.x % 32 == 31)
        warpSums[warp] = through;
    __syncthreads();
    #pragma unroll
    for (unsigned w = 0; w < 7; w++)
        through += w < warp ? warpSums[w] : 0;
    return through - value;
}
