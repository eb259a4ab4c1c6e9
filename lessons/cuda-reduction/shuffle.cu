// Rung 2: values go from lane to lane, in registers.
#include "warp.cuh"

__global__ void shuffle(const int* values, unsigned n,
                        int* sums) {
    unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    int sum = blockSum(i < n ? values[i] : 0);
    if (threadIdx.x == 0)
        atomicAdd(&sums[1], sum);
}
