// Counts points per cell with atomics on a buffer.
#version 450
layout(local_size_x = 256) in;
readonly buffer Points { vec2 points[]; };
buffer Cells { uint cells[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uvec2 cell = min(uvec2(points[i] * 32.0), 31u);
    atomicAdd(cells[cell.y * 32u + cell.x], 1u);
}
