// Finds each pixel's nearest site by trying them all; sites count from 1.
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
readonly buffer Sites { vec2 sites[]; };
layout(r32ui) writeonly uniform uimage2D owner;

void main() {
    vec2 uv = vec2(gl_GlobalInvocationID.xy) / vec2(imageSize(owner));
    float closest = 10.0;
    int winner = 0;
    for (int i = 0; i < sites.length(); i++) {
        float d = distance(uv, sites[i]);
        if (d < closest) {
            closest = d;
            winner = i + 1;
        }
    }
    imageStore(owner, ivec2(gl_GlobalInvocationID.xy), uvec4(winner));
}
