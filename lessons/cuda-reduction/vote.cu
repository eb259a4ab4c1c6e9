// Counts the values above 0, a warp at a time.
#include "warp.cuh"

__global__ void vote(const int* values, unsigned n,
                     int* positives) {
    __shared__ int ofBlock;
    if (threadIdx.x == 0)
        ofBlock = 0;
    __syncthreads();

    unsigned i = blockIdx.x * BLOCK + threadIdx.x;
    // TODO: task 4.
    unsigned yes = 0;
    if (i < n)
        yes = __ballot_sync(ALL_LANES, values[i] > 0);
    if (threadIdx.x % 32 == 0)
        atomicAdd(&ofBlock, __popc(yes));

    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(positives, ofBlock);
}
