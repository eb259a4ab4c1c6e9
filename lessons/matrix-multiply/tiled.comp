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

        // TODO 2: use all of row y of tileA and
        // column x of tileB. Mind the others!
        sum += tileA[y][x] * tileB[y][x];
    }
    storeC(row, col, sum);
}
