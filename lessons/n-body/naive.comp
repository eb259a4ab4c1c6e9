#version 450
// Rung 1: each body reads all the others.
#include "gravity.glsl"
layout(local_size_x = 128) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    vec3 here = bodies[i].xyz;
    // TODO 1: only the core pulls. Add up the pull of
    // all n bodies.
    vec3 sum = pullOf(bodies[0], here);
    pull[i] = vec4(sum, 0);
}
