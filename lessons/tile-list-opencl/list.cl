// The ordered list of the tiles that pass, in three
// passes. Each group takes a chunk of tiles, and each
// work-item a word of 32 flags.
#include "condition.cl"

#define GROUP 256
#define CHUNK (GROUP * 32)
#define QUADS (CHUNK / 4)

// The sum of the values of all earlier work-items in
// the group.
uint sumBefore(uint value, local uint* sums) {
    uint me = get_local_id(0);
    uint sum = value;
    for (uint level = 0; 1 << level < GROUP; level++) {
        // With two rows in turn, one barrier a level is
        // enough.
        local uint* row = sums + level % 2 * GROUP;
        row[me] = sum;
        barrier(CLK_LOCAL_MEM_FENCE);
        sum +=
            me >= 1 << level ? row[me - (1 << level)] : 0;
    }
    return sum - value;
}

uint wholeQuad(uint quad, global const uint* first,
               global const uint* second,
               global const uint* operands) {
    uint4 a = ((global const uint4*)first)[quad];
    uint4 b = JOIN == ALONE
                  ? 0
                  : ((global const uint4*)second)[quad];
    return passes(a.x, b.x, operands) |
           passes(a.y, b.y, operands) << 1 |
           passes(a.z, b.z, operands) << 2 |
           passes(a.w, b.w, operands) << 3;
}

// Pass 1: one bit for each tile, and a count for each
// chunk. This is the only pass that reads the stamps,
// which are 32 times as large.
kernel void flag(global const uint* first,
                 global const uint* second,
                 global const uint* operands, uint count,
                 global uint* flags,
                 global uint* counts) {
    local uchar nibbles[QUADS];
    local uint total;
    uint me = get_local_id(0), chunk = get_group_id(0);
    if (me == 0)
        total = 0;

    // Neighbouring work-items load neighbouring quads,
    // as memory likes...
    uint mine = chunk * QUADS + me;
    if (chunk < count / CHUNK) {
#pragma unroll
        for (uint i = 0; i < QUADS; i += GROUP)
            nibbles[me + i] = wholeQuad(mine + i, first,
                                        second, operands);
    } else {
        for (uint i = 0; i < QUADS; i += GROUP) {
            uint nibble = 0, begin = (mine + i) * 4;
            for (uint tile = begin;
                 tile < min(begin + 4, count); tile++)
                nibble |= tilePasses(tile, first, second,
                                     operands)
                          << tile % 4;
            nibbles[me + i] = nibble;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // ...and then each collects the flags of 32 tiles
    // in a row.
    uint word = 0;
    for (uint i = 0; i < 8; i++)
        word |= (uint)nibbles[me * 8 + i] << 4 * i;
    flags[chunk * GROUP + me] = word;
    atomic_add(&total, popcount(word));
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me == 0)
        counts[chunk] = total;
}

// Pass 2: scans the counts, to find where each chunk's
// tiles start in the list. Counts are so few that each
// group adds up all the earlier ones by itself, and no
// group waits for another.
kernel void scan(global const uint* counts, uint chunks,
                 global uint* offsets,
                 global uint* listed) {
    local uint sums[2 * GROUP];
    local uint earlier;
    uint me = get_local_id(0), chunk = get_global_id(0);
    if (me == 0)
        earlier = 0;
    uint own = chunk < chunks ? counts[chunk] : 0;
    uint sum = 0;
    for (uint i = me; i < chunk - me; i += GROUP)
        sum += counts[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&earlier, sum);

    // Its barriers also see the atomics finished.
    uint within = sumBefore(own, sums);
    if (chunk < chunks)
        offsets[chunk] = earlier + within;
    if (chunk == chunks - 1)
        *listed = earlier + within + own;
}

// Pass 3: a flagged tile's place in the list is the
// number of flags before it. So the list is in order,
// and needs no atomics.
kernel void compact(global const uint* flags,
                    global const uint* counts,
                    global const uint* offsets,
                    global uint* list, global uint* clock,
                    uint ticks) {
    local uint sums[2 * GROUP];
    local ushort found[CHUNK];
    uint me = get_local_id(0), chunk = get_group_id(0);
    uint offset = offsets[chunk], total = counts[chunk];

    uint word = flags[chunk * GROUP + me];
    uint slot = sumBefore(popcount(word), sums);
    // Each turn takes the lowest flag off the word.
    for (; word != 0; word &= word - 1)
        found[slot++] = me * 32 + 31 - clz(word & -word);
    barrier(CLK_LOCAL_MEM_FENCE);

    // Gathered in local memory first, the tiles go out
    // side by side.
    for (uint i = me; i < total; i += GROUP)
        list[offset + i] = chunk * CHUNK + found[i];

    // Moving the clock on makes every stamp stale, so
    // none needs clearing. Doing it here saves a
    // launch.
    if (get_global_id(0) == 0)
        *clock += ticks;
}
