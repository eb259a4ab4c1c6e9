#version 450
// Each thread accesses LOADS elements, at the places that AT makes of the consecutive numbers i.
#include "common.glsl"
layout(local_size_x = 256) in;
layout(std430) readonly buffer Source { T source[]; };
layout(std430) buffer Target { T target[]; };

void main() {
    T sum = T(0u);
    uint first = gl_WorkGroupID.x * 256u * LOADS + gl_LocalInvocationID.x;
    for (uint n = 0u; n < LOADS; n++) {
        uint i = first + n * 256u, at = AT;
        STEP;
    }
    uvec4 parts = uvec4(sum);
    keep(parts.x + parts.y + parts.z + parts.w);
}
