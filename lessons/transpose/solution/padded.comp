#version 450
// Rung 3: the same, with no queue at the banks.
#include "matrix.glsl"
const uint TILE = 32, ROWS = 8;
layout(local_size_x = TILE, local_size_y = ROWS) in;

// The spare column puts each row one bank further on.
shared float tile[TILE][TILE + 1];

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint left = gl_WorkGroupID.x * TILE;
    uint top = gl_WorkGroupID.y * TILE;
    for (uint i = 0; i < TILE; i += ROWS)
        tile[y + i][x] = load(top + y + i, left + x);
    barrier();

    for (uint i = 0; i < TILE; i += ROWS)
        store(left + y + i, top + x, tile[x][y + i]);
}
