// Rung 2, first step: how many of each block's keys have
// each digit of four bits. The table lists all blocks
// for digit 0, then all for digit 1, and so on.
extern "C" __global__
void tally(const unsigned* from, unsigned* table,
           unsigned count, unsigned shift) {
    __shared__ unsigned bins[16];
    unsigned me = threadIdx.x;
    unsigned i = blockIdx.x * 256 + me;
    if (me < 16)
        bins[me] = 0;
    __syncthreads();
    if (i < count)
        atomicAdd(&bins[from[i] >> shift & 15], 1);
    __syncthreads();
    if (me < 16)
        table[me * gridDim.x + blockIdx.x] = bins[me];
}
