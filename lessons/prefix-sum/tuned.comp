#version 450
// Rung 3: each group scans a run of tiles. The kernel
// runs twice: as one group that turns the runs' totals
// into offsets, and then over the values, with each run
// starting from its offset.
#include "tile.glsl"

writeonly buffer ResultQuads { uvec4 result_quads[]; };
writeonly buffer Result { uint result[]; };
#if HAS_OFFSETS
readonly buffer Offsets { uint offsets[]; };
#endif
shared uvec4 sums[GROUP];

uvec4 scanOf(uvec4 v) {
    return uvec4(0u, v.x, v.x + v.y, v.x + v.y + v.z);
}

// Hillis-Steele across the group, for the four rows at
// once. Returns the sums of the threads before this
// one.
uvec4 scanGroup(uvec4 mine, out uvec4 rowTotals) {
    uint me = gl_LocalInvocationID.x;
    uvec4 sum = mine;
    for (uint stride = 1u; stride < GROUP; stride *= 2u) {
        sums[me] = sum;
        barrier();
        if (me >= stride)
            sum += sums[me - stride];
        barrier();
    }
    sums[me] = sum;
    barrier();
    rowTotals = sums[GROUP - 1u];
    barrier();
    return sum - mine;
}

void store(uint tile, uint row, uvec4 quad) {
    uint at = quadIndex(tile, row);
    if (isWhole(tile))
        result_quads[at] = quad;
    else
        for (uint k = 0u; k < 4u; k++)
            if (4u * at + k < count)
                result[4u * at + k] = quad[k];
}

void main() {
    uint carry = 0u;
#if HAS_OFFSETS
    carry = offsets[gl_WorkGroupID.x];
#endif
    for (uint tile = firstTile(); tile < endTile();
         tile++) {
        uvec4 rows[4], mine, rowTotals;
        loadTile(tile, rows);
        for (uint row = 0u; row < 4u; row++)
            mine[row] = sumOf(rows[row]);

        // Before a quad come earlier threads, rows and
        // tiles.
        uvec4 before = scanGroup(mine, rowTotals);
        before += scanOf(rowTotals) + carry;
        for (uint row = 0u; row < 4u; row++)
            store(tile, row,
                  before[row] + scanOf(rows[row]));
        carry += sumOf(rowTotals);
    }
}
