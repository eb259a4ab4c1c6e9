// Rung 4: a tally for each lane. Lane 7 only ever
// touches bank 7, so no two lanes of a warp queue,
// whatever their values. It reads bytes, 16 at a time.
constexpr unsigned THREADS = 512, LOADS = 4;

extern "C" __global__ __launch_bounds__(THREADS)
void banked(const unsigned* __restrict__ bytes,
            unsigned* bins, unsigned n) {
    __shared__ unsigned tally[256 * 32];
    const unsigned me = threadIdx.x, lane = me % 32;
    for (unsigned i = me; i < 256 * 32; i += THREADS)
        tally[i] = 0;
    __syncthreads();

    auto count = [&](unsigned word, unsigned byte) {
        unsigned value = word >> 8 * byte & 255;
        atomicAdd(&tally[32 * value + lane], 1);
    };
    auto countAll = [&](uint4 words) {
        #pragma unroll
        for (unsigned byte = 0; byte < 4; byte++) {
            count(words.x, byte), count(words.y, byte);
            count(words.z, byte), count(words.w, byte);
        }
    };
    const uint4* sixteens = (const uint4*)bytes;
    const unsigned first = blockIdx.x * THREADS + me;
    const unsigned threads = gridDim.x * THREADS;
    unsigned i = first;
    // These loads travel together.
    for (; i + (LOADS - 1) * threads < n / 16;
         i += LOADS * threads) {
        uint4 words[LOADS];
        #pragma unroll
        for (unsigned j = 0; j < LOADS; j++)
            words[j] = sixteens[i + j * threads];
        #pragma unroll
        for (unsigned j = 0; j < LOADS; j++)
            countAll(words[j]);
    }
    for (; i < n / 16; i += threads)
        countAll(sixteens[i]);
    if (unsigned last = n / 16 * 16 + first; last < n)
        count(bytes[last / 4], last % 4);
    __syncthreads();

    // Each lane starts at its own bank here too.
    if (me < 256) {
        unsigned sum = 0;
        for (unsigned j = 0; j < 32; j++)
            sum += tally[32 * me + (lane + j) % 32];
        atomicAdd(&bins[me], sum);
    }
}
