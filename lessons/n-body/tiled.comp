#version 450
// Rung 2: a group fetches a tile of bodies together,
// one for each thread.
#include "gravity.glsl"
const uint TILE = 128;
layout(local_size_x = TILE) in;
shared vec4 tile[TILE];

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint me = gl_LocalInvocationID.x;
    vec3 here = body(i).xyz;
    vec3 sum = vec3(0);
    for (uint first = 0; first < n; first += TILE) {
        tile[me] = body(first + me);
        // TODO 2: add the pull of the whole tile, and
        // wait for the others where you must.
        sum += pullOf(tile[me], here);
    }
    if (i < n)
        pull[i] = vec4(sum, 0);
}
