#version 450
// Reads a buffer as fast as this device can, to measure its peak memory rate.
layout(local_size_x = 256) in;
layout(std430, binding = 0) readonly buffer Source { uvec4 source[]; };
layout(std430, binding = 1) writeonly buffer Sink { uint sink; };

void main() {
    uint first = gl_WorkGroupID.x * 256u * LOADS + gl_LocalInvocationID.x;
    uvec4 loaded[LOADS];
    for (uint i = 0u; i < LOADS; i++)
        loaded[i] = source[first + i * 256u];
    uvec4 sum = uvec4(0u);
    for (uint i = 0u; i < LOADS; i++)
        sum += loaded[i];
    // Almost never true, but the compiler cannot drop the loads.
    if (sum.x + sum.y + sum.z + sum.w == 0x9e3779b9u)
        sink = first;
}
