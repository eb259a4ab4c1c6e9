#version 450
// Rung 3: a thread looks after two bodies, so each read
// of the tile serves twice.
#include "gravity.glsl"
const uint TILE = 128;
layout(local_size_x = TILE) in;
shared vec4 tile[TILE];

void main() {
    uint me = gl_LocalInvocationID.x;
    uint i = gl_WorkGroupID.x * 2 * TILE + me;
    vec3 here = body(i).xyz, there = body(i + TILE).xyz;
    vec3 sum = vec3(0), otherSum = vec3(0);
    for (uint first = 0; first < n; first += TILE) {
        tile[me] = body(first + me);
        barrier();
        for (uint j = 0; j < TILE; j++) {
            vec4 other = tile[j];
            sum += pullOf(other, here);
            otherSum += pullOf(other, there);
        }
        barrier();
    }
    if (i < n)
        pull[i] = vec4(sum, 0);
    if (i + TILE < n)
        pull[i + TILE] = vec4(otherSum, 0);
}
