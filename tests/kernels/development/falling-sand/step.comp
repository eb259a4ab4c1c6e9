// One step of sand in 64 x 64 trays; a thread owns a 2 x 2 block, shifted on odd steps.
#version 450
layout(local_size_x = 16, local_size_y = 8) in;
buffer Grains { uint grains[]; };
uniform uint shift;

void main() {
    uvec2 corner = gl_GlobalInvocationID.xy * 2u + shift;
    if (corner.x == 63u || corner.y == 63u) return;
    uint at = gl_GlobalInvocationID.z * 4096u + corner.y * 64u + corner.x;
    uvec2 top = uvec2(grains[at], grains[at + 1u]);
    uvec2 bottom = uvec2(grains[at + 64u], grains[at + 65u]);
    uvec2 left = top & bottom;
    bottom |= top;
    uvec2 sliding = left & ~bottom.yx;
    grains[at] = left.x ^ sliding.x;
    grains[at + 1u] = left.y ^ sliding.y;
    grains[at + 64u] = bottom.x | sliding.y;
    grains[at + 65u] = bottom.y | sliding.x;
}
