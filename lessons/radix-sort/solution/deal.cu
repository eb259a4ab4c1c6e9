// Rung 2, last step: each key goes after those with its
// digit in earlier blocks, warps and lanes.
#include "scan.cuh"

extern "C" __global__
void deal(const unsigned* from, unsigned* to,
          const unsigned* table, unsigned count,
          unsigned shift) {
    __shared__ unsigned ofWarp[8][16];
    unsigned warp = threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned i = blockIdx.x * 256 + threadIdx.x;
    unsigned key = i < count ? from[i] : ~0u;
    unsigned digit = key >> shift & 15;
    if (lane < 16)
        ofWarp[warp][lane] = 0;
    __syncwarp();

    // A bit for each lane that has the same digit.
    unsigned peers = __match_any_sync(ALL_LANES, digit);
    if (lane == __ffs(peers) - 1)
        ofWarp[warp][digit] = __popc(peers);
    __syncthreads();

    unsigned place = table[digit * gridDim.x + blockIdx.x];
    for (unsigned w = 0; w < warp; w++)
        place += ofWarp[w][digit];
    place += __popc(peers & ((1u << lane) - 1));
    if (i < count)
        to[place] = key;
}
