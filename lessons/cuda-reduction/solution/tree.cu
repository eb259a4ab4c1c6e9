// Rung 1: a tree in shared memory.
#include "warp.cuh"

__global__ void tree(const int* values, unsigned n,
                     int* sums) {
    __shared__ int part[BLOCK];
    unsigned me = threadIdx.x;
    unsigned i = blockIdx.x * BLOCK + me;
    part[me] = i < n ? values[i] : 0;
    __syncthreads();

    for (int gap = BLOCK / 2; gap >= 32; gap /= 2) {
        if (me < gap)
            part[me] += part[me + gap];
        __syncthreads();
    }
    // The last five levels need only the first warp.
    if (me < 32) {
        for (int gap = 16; gap > 0; gap /= 2) {
            if (me < gap)
                part[me] += part[me + gap];
            __syncwarp();
        }
    }
    if (me == 0)
        atomicAdd(&sums[0], part[0]);
}
