#version 450
// Rung 1: a thread for each element.
#include "matrix.glsl"
layout(local_size_x = 32, local_size_y = 8) in;

void main() {
    uint col = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    float value = load(row, col);
    // TODO 1: this only copies. Rows must become
    // columns.
    store(row, col, value);
}
