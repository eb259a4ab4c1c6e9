// Rung 3: one sweep for each byte. A block sorts its
// tile in shared memory, and learns from the blocks
// before it where each digit's keys belong.
#include "scan.cuh"

constexpr unsigned DIGITS = 256, THREADS = DIGITS;
constexpr unsigned WARPS = THREADS / 32;
constexpr unsigned EACH = 32, TILE = THREADS * EACH;

// A note is a count, and in its top bits what it counts.
// It is 0 until the tile has one.
constexpr unsigned OWN_TILE = 1u << 30;
constexpr unsigned ALL_SO_FAR = 2u << 30;
constexpr unsigned COUNT = OWN_TILE - 1;

// How many keys of earlier tiles have this digit.
__device__ unsigned lookBack(volatile unsigned* notes,
                             int tile) {
    unsigned before = 0;
    for (int other = tile - 1; other >= 0; other--) {
        unsigned note;
        do {
            note = notes[other * DIGITS]; // gpulab: race
        } while (note == 0);
        before += note & COUNT;
        if (note >= ALL_SO_FAR)
            break;
    }
    return before;
}

// Lanes that took tickets at once may have got them in
// any order. Swapping neighbours puts that right.
__device__ void mendOrder(unsigned* tile, unsigned mask) {
    for (bool again = true; again;) {
        again = false;
        for (unsigned odd = 0; odd < 2; odd++) {
            bool swapped = false;
            for (unsigned i = 2 * threadIdx.x + odd;
                 i + 1 < TILE; i += 2 * THREADS) {
                unsigned left = tile[i], right = tile[i + 1];
                if ((left & mask) > (right & mask)) {
                    tile[i] = right;
                    tile[i + 1] = left;
                    swapped = true;
                }
            }
            again |= __syncthreads_or(swapped);
        }
    }
}

extern "C" __global__ __launch_bounds__(THREADS, 4)
void sweep(const unsigned* __restrict__ from,
           unsigned* __restrict__ to,
           const unsigned* __restrict__ starts,
           unsigned* board, unsigned count, unsigned byte) {
    __shared__ unsigned tile[TILE + 1];
    __shared__ unsigned places[WARPS][DIGITS];
    __shared__ unsigned moves[DIGITS];
    __shared__ unsigned warpSums[WARPS], ticket;
    const unsigned me = threadIdx.x, warp = me / 32;
    auto digitOf = [&](unsigned key) {
        return __byte_perm(key, 0, 0x4440 + byte);
    };

    // With tickets, whoever holds an earlier tile is
    // running already, so it is safe to wait for.
    board += byte * (gridDim.x + 1) * DIGITS;
    if (me == 0) {
        ticket = atomicAdd(board, 1);
        tile[TILE] = ~0u;
    }
    #pragma unroll
    for (unsigned d = 0; d < DIGITS; d += 32)
        places[warp][d + me % 32] = 0;
    __syncthreads();
    const unsigned number = ticket;
    const unsigned size = min(TILE, count - number * TILE);
    volatile unsigned* notes = board + DIGITS + me;

    // Past the end stand keys that sort last.
    unsigned keys[EACH];
    const unsigned first = warp * 32 * EACH + me % 32;
    from += number * TILE + first;
    const int rows = (int)(size + 31 - first) >> 5;
    #pragma unroll
    for (unsigned i = 0; i < EACH; i++)
        keys[i] = (int)i < rows ? from[32 * i] : ~0u;
    #pragma unroll
    for (unsigned i = 0; i < EACH; i++)
        atomicAdd(&places[warp][keys[i] >> 8 * byte & 255], 1);
    __syncthreads();

    // Thread d looks after digit d.
    unsigned own = 0;
    #pragma unroll
    for (unsigned w = 0; w < WARPS; w++)
        own += places[w][me];
    notes[number * DIGITS] =
        own | (number == 0 ? ALL_SO_FAR : OWN_TILE);
    const unsigned start = sumBefore(own, warpSums);
    unsigned place = start;
    #pragma unroll
    for (unsigned w = 0; w < WARPS; w++) {
        unsigned ofWarp = places[w][me];
        places[w][me] = place;
        place += ofWarp;
    }
    __syncthreads();

    #pragma unroll
    for (unsigned i = 0; i < EACH; i++) {
        unsigned* place = &places[warp][digitOf(keys[i])];
        if ((int)i < rows)
            tile[atomicAdd(place, 1)] = keys[i];
        __syncwarp();
    }
    for (unsigned at = size + me; at < TILE; at += THREADS)
        tile[at] = ~0u;
    unsigned before = lookBack(notes, number);
    notes[number * DIGITS] = ALL_SO_FAR | (before + own);
    moves[me] = starts[byte * DIGITS + me] + before - start;
    __syncthreads();

    // The tile must now rise in all bytes so far.
    const unsigned mask = ~0u >> (24 - 8 * byte);
    bool falls = false;
    #pragma unroll
    for (unsigned i = 0; i < EACH; i++) {
        unsigned at = me + i * THREADS;
        keys[i] = tile[at];
        falls |= (keys[i] & mask) > (tile[at + 1] & mask);
    }
    if (__syncthreads_or(falls)) {
        mendOrder(tile, mask);
        #pragma unroll
        for (unsigned i = 0; i < EACH; i++)
            keys[i] = tile[me + i * THREADS];
    }
    #pragma unroll
    for (unsigned i = 0; i < EACH; i++)
        if ((int)(i * THREADS) < (int)(size - me))
            to[moves[digitOf(keys[i])] + me + i * THREADS] =
                keys[i];
}
