#version 450
// Repeats one use of shared memory.
#include "common.glsl"
layout(local_size_x = GROUP) in;
shared uint words[WORDS];

void main() {
    uint me = gl_LocalInvocationID.x, x = me;
    words[me] = me;
    barrier();
    for (uint r = 0u; r < rounds; r++) {
        uint at = (me + r * one) % 256u;
        SIXTEEN_TIMES(STEP; at += 33u;)
    }
    barrier();
    keep(x + words[me * one]);
}
