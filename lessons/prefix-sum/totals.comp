#version 450
// Rung 3, first pass: the sum of each group's run of
// tiles.
#include "tile.glsl"

writeonly buffer Totals { uint totals[]; };
shared uint total;

void main() {
    if (gl_LocalInvocationID.x == 0u)
        total = 0u;
    barrier();

    uint mine = 0u;
    for (uint tile = firstTile(); tile < endTile(); tile++) {
        uvec4 rows[4];
        loadTile(tile, rows);
        mine += sumOf(rows[0] + rows[1] + rows[2] + rows[3]);
    }
    atomicAdd(total, mine);
    barrier();

    if (gl_LocalInvocationID.x == 0u)
        totals[gl_WorkGroupID.x] = total;
}
