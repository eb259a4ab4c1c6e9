#version 450
// Each thread sweeps an array of its own that is too large for registers, and all of them for the caches.
#include "common.glsl"
layout(local_size_x = 128) in;

const uint WORDS = 256u;

void main() {
    uint own[WORDS];
    for (uint i = 0u; i < WORDS * one; i++)
        own[i] = gl_GlobalInvocationID.x + i;
    for (uint r = 1u; r <= rounds; r++)
        for (uint i = 0u; i < WORDS * one; i++)
            own[i] += own[(i + 97u * r) % WORDS];
    keep(own[one]);
}
