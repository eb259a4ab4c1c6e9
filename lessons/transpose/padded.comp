#version 450
// Rung 3: the same, with no queue at the banks.
#include "matrix.glsl"
const uint TILE = 32, ROWS = 8;
layout(local_size_x = TILE, local_size_y = ROWS) in;

// TODO 3: a column of this lies in a single bank.
shared float tile[TILE][TILE];

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint left = gl_WorkGroupID.x * TILE;
    uint top = gl_WorkGroupID.y * TILE;
    for (uint i = 0; i < TILE; i += ROWS)
        tile[y + i][x] = load(top + y + i, left + x);
    barrier();

    // Turn the tile here, as in task 2.
    for (uint i = 0; i < TILE; i += ROWS)
        store(left + y + i, top + x, tile[y + i][x]);
}
