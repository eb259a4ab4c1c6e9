#version 450
// Reads a buffer as fast as this device can, to measure its peak memory rate.
layout(local_size_x = THREADS) in;
layout(std430, binding = 0) readonly buffer Source { uvec4 source[]; };
layout(std430, binding = 1) writeonly buffer Sink { uint sink; };
uniform uint chunks;

void main() {
    uvec4 sum = uvec4(0u);
    for (uint chunk = gl_WorkGroupID.x; chunk < chunks; chunk += gl_NumWorkGroups.x) {
        uint first = chunk * THREADS * LOADS + gl_LocalInvocationID.x;
        uvec4 part = source[first];
        for (uint i = 1u; i < LOADS; i++)
            part += source[first + i * THREADS];
        sum += part;
    }
    // Almost never true, but the compiler cannot drop the loads.
    if (sum.x + sum.y + sum.z + sum.w == 0x9e3779b9u)
        sink = sum.x;
}
