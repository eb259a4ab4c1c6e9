// Rung 1: for each bit, keys with a 0 there go first.
// The table has each block's number of zeros, and then
// each block's number of ones.
#include "scan.cuh"

extern "C" __global__
void countBits(const unsigned* from, unsigned* table,
               unsigned count, unsigned bit) {
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    bool one = i < count && from[i] >> bit & 1;
    unsigned zeros = __syncthreads_count(i < count && !one);
    unsigned ones = __syncthreads_count(one);
    if (threadIdx.x == 0) {
        table[blockIdx.x] = zeros;
        table[gridDim.x + blockIdx.x] = ones;
    }
}

// By now the table says where each block's zeros and
// ones start.
extern "C" __global__
void split(const unsigned* from, unsigned* to,
           const unsigned* table, unsigned count,
           unsigned bit) {
    __shared__ unsigned warpSums[8];
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    unsigned key = i < count ? from[i] : 0;
    unsigned one = key >> bit & 1;
    unsigned onesBefore = sumBefore(one, warpSums);
    unsigned zerosBefore = threadIdx.x - onesBefore;
    unsigned start = table[one * gridDim.x + blockIdx.x];
    // TODO 1: every key stays where it is. Put it after
    // the keys of its own kind that came before it.
    unsigned place = i;
    if (i < count)
        to[place] = key;
}
