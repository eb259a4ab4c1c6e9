// Rung 3: few blocks, and many values for each thread.
#include "warp.cuh"

__global__ void stride(const int* values, unsigned n,
                       int* sums) {
    unsigned first = blockIdx.x * BLOCK + threadIdx.x;
    unsigned threads = gridDim.x * BLOCK;

    int sum = 0;
    // TODO: task 3. This takes one value at most.
    if (first < n)
        sum = values[first];

    sum = blockSum(sum);
    if (threadIdx.x == 0)
        atomicAdd(&sums[2], sum);
}
