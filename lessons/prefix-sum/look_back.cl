// Rung 4: a scan that reads each value once. A group
// holds its tile in registers while it learns from
// earlier groups what comes before it.
#include "warp.cl"

#define GROUP 256
#define LOADS 8 // of four values each, in flight together
#define TILE (GROUP * LOADS * 4)
#define AHEAD (128 * TILE) // how far ahead to prefetch

// A note has a sum in its low half and the kind of sum
// above, so that one 64-bit store delivers both. It is
// 0 until the tile has a sum.
#define OWN_TILE (1ul << 32)
#define ALL_SO_FAR (2ul << 32)

// Notes stand 32 bytes apart: in one cache sector they
// would queue.
typedef struct { ulong note, gap[3]; } Slot;

// The sum of all earlier tiles. Each lane reads one
// tile's note.
uint lookBack(volatile global Slot* slots, int tile,
              int lane) {
    uint before = 0;
    uint complete = 0;
    for (int other = tile - 1 - lane; !complete;
         other -= WARP) {
        ulong note;
        // The other tile writes its note, all in one
        // store, while this one watches for it.
        do {
            note = other < 0 ? ALL_SO_FAR
                : slots[other].note; // gpulab: race
        } while (ballot(note == 0));

        // The nearest complete sum covers all the tiles
        // behind it.
        complete = ballot(note >= ALL_SO_FAR);
        uint upToNearest = complete ^ (complete - 1);
        before += warpSum(
            (upToNearest >> lane & 1) ? (uint)note : 0);
    }
    return before;
}

// Turns the warps' sums into the sum of all before each
// warp.
void placeTile(volatile global Slot* slots, uint tile,
               uint lane, local uint* warpSums) {
    uint total = 0;
    for (uint warp = 0; warp < GROUP / WARP; warp++)
        total += warpSums[warp];
    if (lane == 0)
        slots[tile].note = OWN_TILE | total;

    uint before = lookBack(slots, tile, lane);
    if (lane == 0) {
        slots[tile].note = ALL_SO_FAR | (before + total);
        for (uint warp = 0; warp < GROUP / WARP; warp++) {
            uint sum = warpSums[warp];
            warpSums[warp] = before;
            before += sum;
        }
    }
}

// The last tile may end anywhere, even within a quad.
uint4 loadPart(global const uint* values, uint i,
               uint count) {
    return (uint4)(i < count ? values[i] : 0,
                   i + 1 < count ? values[i + 1] : 0,
                   i + 2 < count ? values[i + 2] : 0,
                   i + 3 < count ? values[i + 3] : 0);
}

void storePart(global uint* result, uint i, uint count,
               uint4 quad) {
    if (i < count) result[i] = quad.x;
    if (i + 1 < count) result[i + 1] = quad.y;
    if (i + 2 < count) result[i + 2] = quad.z;
    if (i + 3 < count) result[i + 3] = quad.w;
}

uint sumOf(uint4 v) {
    return v.x + v.y + v.z + v.w;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void scan(global const uint* restrict values,
          global uint* restrict result,
          volatile global uint* board, uint count) {
    local uint ticket;
    local uint warpSums[GROUP / WARP];
    uint me = get_local_id(0);
    uint warp = me / WARP, lane = me % WARP;

    // Groups may start in any order. With tickets,
    // whoever holds an earlier tile is running already,
    // so it is safe to wait for.
    if (me == 0)
        ticket = atomic_inc(board);
    barrier(CLK_LOCAL_MEM_FENCE);
    uint tile = ticket;

    bool whole = (tile + 1) * TILE <= count;
    uint first =
        tile * (TILE / 4) + warp * WARP * LOADS + lane;
    uint4 quads[LOADS];
    if (whole) {
        #pragma unroll
        for (int i = 0; i < LOADS; i++)
            quads[i] = ((global const uint4*)values)
                [first + i * WARP];
    } else {
        #pragma unroll
        for (int i = 0; i < LOADS; i++)
            quads[i] = loadPart(
                values, 4 * (first + i * WARP), count);
    }

    // While this group waits, memory can work for a
    // later one.
    uint later = tile * TILE + AHEAD + me * LOADS * 4;
    if (later + 32 <= count)
        prefetchLine(values + later);

    uint sum = 0;
    #pragma unroll
    for (int i = 0; i < LOADS; i++)
        sum += sumOf(quads[i]);
    sum = warpSum(sum);
    if (lane == 0)
        warpSums[warp] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (warp == 0)
        placeTile((volatile global Slot*)board + 1, tile,
                  lane, warpSums);
    barrier(CLK_LOCAL_MEM_FENCE);

    uint carry = warpSums[warp];
    #pragma unroll
    for (int i = 0; i < LOADS; i++) {
        uint4 v = quads[i];
        uint through = carry + warpScan(sumOf(v));
        uint4 scanned = through - sumOf(v)
            + (uint4)(0, v.x, v.x + v.y,
                      v.x + v.y + v.z);
        if (whole)
            ((global uint4*)result)[first + i * WARP] =
                scanned;
        else
            storePart(result, 4 * (first + i * WARP),
                      count, scanned);
        carry = fromLastLane(through);
    }
}
