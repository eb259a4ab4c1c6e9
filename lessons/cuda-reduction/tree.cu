// Rung 1: a tree in shared memory.
#include "warp.cuh"

__global__ void tree(const int* values, unsigned n,
                     int* sums) {
    __shared__ int part[BLOCK];
    unsigned me = threadIdx.x;
    unsigned i = blockIdx.x * BLOCK + me;
    part[me] = i < n ? values[i] : 0;
    __syncthreads();

    for (int half = BLOCK / 2; half >= 32; half /= 2) {
        if (me < half)
            part[me] += part[me + half];
        __syncthreads();
    }
    // The last five levels need only the first warp.
    if (me < 32) {
        for (int half = 16; half > 0; half /= 2) {
            if (me < half)
                part[me] += part[me + half];
            // TODO: task 1.
        }
    }
    if (me == 0)
        atomicAdd(&sums[0], part[0]);
}
