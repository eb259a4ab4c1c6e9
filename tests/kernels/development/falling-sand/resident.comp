// A group keeps its 64 x 64 tray of sand in shared memory, with a barrier after each step.
#version 450
layout(local_size_x = 32, local_size_y = 32) in;
readonly buffer Start { uint start[]; };
writeonly buffer Settled { uint settled[]; };
uniform uint steps;

shared uint tray[4096];

void main() {
    uint base = gl_WorkGroupID.x * 4096u;
    for (uint i = gl_LocalInvocationIndex; i < 4096u; i += 1024u) tray[i] = start[base + i];
    barrier();
    for (uint s = 0u; s < steps; s++) {
        uvec2 corner = gl_LocalInvocationID.xy * 2u + (s & 1u);
        if (corner.x < 63u && corner.y < 63u) {
            uint at = corner.y * 64u + corner.x;
            uvec2 top = uvec2(tray[at], tray[at + 1u]);
            uvec2 bottom = uvec2(tray[at + 64u], tray[at + 65u]);
            uvec2 left = top & bottom;
            bottom |= top;
            uvec2 sliding = left & ~bottom.yx;
            tray[at] = left.x ^ sliding.x;
            tray[at + 1u] = left.y ^ sliding.y;
            tray[at + 64u] = bottom.x | sliding.y;
            tray[at + 65u] = bottom.y | sliding.x;
        }
        barrier();
    }
    for (uint i = gl_LocalInvocationIndex; i < 4096u; i += 1024u) settled[base + i] = tray[i];
}
