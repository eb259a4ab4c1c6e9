#version 450
// Rung 1: each body reads all the others.
#include "gravity.glsl"
layout(local_size_x = 128) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    vec3 here = bodies[i].xyz;
    vec3 sum = vec3(0);
    for (uint j = 0; j < n; j++)
        sum += pullOf(bodies[j], here);
    pull[i] = vec4(sum, 0);
}
