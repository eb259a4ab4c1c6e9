#version 450
// A thread for each 4 x 4 block of C, and so a
// group for each tile of 64 x 64.
#include "fours.glsl"
const uint TILE = 16;
layout(local_size_x = TILE,
       local_size_y = TILE) in;

// For term p: tileA[y][p] has thread y's four
// rows, and tileB[p][x] thread x's four columns.
shared vec4 tileA[TILE][TILE];
shared vec4 tileB[TILE][TILE];

void main() {
    uint row = 4 * gl_GlobalInvocationID.y;
    uint col = 4 * gl_GlobalInvocationID.x;
    uint y = gl_LocalInvocationID.y;
    uint x = gl_LocalInvocationID.x;

    // sums[i][j] is for row + i and col + j.
    mat4 sums = mat4(0);
    for (uint at = 0; at < k; at += TILE) {
        tileA[y][x] = loadFourA(row, at + x);
        tileB[y][x] = loadFourB(at + y, col);
        barrier();

        for (uint p = 0; p < TILE; p++) {
            // TODO 4: add term p to all 16 sums.
            sums[0][0] +=
                tileA[y][p][0] * tileB[p][x][0];
        }
        barrier();
    }
    storeBlock(row, col, sums);
}
