// Marks the pixel under each site with the site's number.
#version 450
layout(local_size_x = 64) in;
readonly buffer Sites { vec2 sites[]; };
layout(r32ui) uniform uimage2D owner;

void main() {
    uint i = gl_GlobalInvocationID.x;
    ivec2 p = ivec2(sites[i] * vec2(imageSize(owner)));
    imageAtomicMax(owner, p, i + 1u);
}
