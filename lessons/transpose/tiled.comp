#version 450
// Rung 2: turn a tile in shared memory, so that both the
// reads and the writes go along rows.
#include "matrix.glsl"
const uint TILE = 32, ROWS = 8;
layout(local_size_x = TILE, local_size_y = ROWS) in;

shared float tile[TILE][TILE];

void main() {
    uint x = gl_LocalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint left = gl_WorkGroupID.x * TILE;
    uint top = gl_WorkGroupID.y * TILE;
    for (uint i = 0; i < TILE; i += ROWS)
        tile[y + i][x] = load(top + y + i, left + x);
    barrier();

    // TODO 2: the tile lands in the right place, but
    // is not turned. Keep x running along the row.
    for (uint i = 0; i < TILE; i += ROWS)
        store(left + y + i, top + x, tile[y + i][x]);
}
