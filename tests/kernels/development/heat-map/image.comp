// Counts points per cell with atomics on an image.
#version 450
layout(local_size_x = 256) in;
readonly buffer Points { vec2 points[]; };
layout(r32ui) uniform uimage2D picture;
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    ivec2 cell = min(ivec2(points[i] * 32.0), 31);
    imageAtomicAdd(picture, cell, 1u);
}
