// Rung 3, before the sweeps: where each digit's keys
// start, for all four bytes. The order of the keys does
// not change that.
constexpr unsigned DIGITS = 256;

extern "C" __global__ __launch_bounds__(1024)
void countDigits(const unsigned* __restrict__ keys,
                 unsigned* totals, unsigned count) {
    // Several copies of each bin share out the banks.
    constexpr unsigned COPIES = 8;
    __shared__ unsigned bins[4 * DIGITS][COPIES];
    const unsigned me = threadIdx.x;
    for (unsigned i = 0; i < COPIES; i++)
        bins[me][(me + i) % COPIES] = 0;
    __syncthreads();

    auto add = [&](unsigned key) {
        #pragma unroll
        for (unsigned byte = 0; byte < 4; byte++)
            atomicAdd(&bins[byte * DIGITS
                + (key >> 8 * byte & 255)][me % COPIES], 1);
    };
    const unsigned first = blockIdx.x * 1024 + me;
    #pragma unroll 2
    for (unsigned i = first; i < count / 4;
         i += gridDim.x * 1024) {
        uint4 four = ((const uint4*)keys)[i];
        add(four.x), add(four.y), add(four.z), add(four.w);
    }
    if (first < count % 4)
        add(keys[count - 1 - first]);
    __syncthreads();

    unsigned sum = 0;
    for (unsigned i = 0; i < COPIES; i++)
        sum += bins[me][(me + i) % COPIES];
    atomicAdd(&totals[me], sum);
}

// One block for each byte, and a thread for each digit.
extern "C" __global__
void findStarts(const unsigned* totals, unsigned* starts) {
    __shared__ unsigned own[DIGITS];
    const unsigned at = blockIdx.x * DIGITS + threadIdx.x;
    own[threadIdx.x] = totals[at];
    __syncthreads();
    unsigned sum = 0;
    for (unsigned d = 0; d < threadIdx.x; d++)
        sum += own[d];
    starts[at] = sum;
}
