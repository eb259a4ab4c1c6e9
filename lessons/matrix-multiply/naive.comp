#version 450
// A thread for each element of C.
#include "matrices.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

void main() {
    uint row = gl_GlobalInvocationID.y;
    uint col = gl_GlobalInvocationID.x;
    if (row >= m || col >= n)
        return;

    // TODO 1: this is only the first of k terms.
    float sum = loadA(row, 0) * loadB(0, col);

    storeC(row, col, sum);
}
