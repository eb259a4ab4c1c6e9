#version 450
// A thread for each element of C.
#include "matrices.glsl"
layout(local_size_x = 16, local_size_y = 16) in;

void main() {
    uint row = gl_GlobalInvocationID.y;
    uint col = gl_GlobalInvocationID.x;
    if (row >= m || col >= n)
        return;

    float sum = 0;
    for (uint p = 0; p < k; p++)
        sum += loadA(row, p) * loadB(p, col);

    storeC(row, col, sum);
}
