#version 450
// A group for each 16 x 16 tile of C.
#include "matrices.glsl"
const uint TILE = 16;
layout(local_size_x = TILE,
       local_size_y = TILE) in;

shared float tileA[TILE][TILE]; // [row][column]
shared float tileB[TILE][TILE];

void main() {
    uint row = gl_GlobalInvocationID.y;
    uint col = gl_GlobalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint x = gl_LocalInvocationID.x;

    float sum = 0;
    for (uint at = 0; at < k; at += TILE) {
        // Each thread fetches one of each tile.
        tileA[y][x] = loadA(row, at + x);
        tileB[y][x] = loadB(at + y, col);

        barrier(); // the tiles are full
        for (uint p = 0; p < TILE; p++)
            sum += tileA[y][p] * tileB[p][x];
        barrier(); // all have done with them
    }
    storeC(row, col, sum);
}
