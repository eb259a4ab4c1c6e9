#version 450
// Repeats one operation. Several chains measure its rate, and one chain its latency.
#ifdef SUBGROUPS
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#endif
#include "common.glsl"
layout(local_size_x = GROUP) in;

void main() {
    T x[CHAINS];
    T a = T(scale), b = T(one);
    for (int i = 0; i < CHAINS; i++)
        x[i] = T(gl_GlobalInvocationID.x + uint(i));
    for (uint r = 0u; r < rounds; r++) {
        SIXTEEN_TIMES(for (int i = 0; i < CHAINS; i++) x[i] = STEP;)
    }
    T sum = x[0];
    for (int i = 1; i < CHAINS; i++)
        sum += x[i];
    keep(uint(sum));
}
