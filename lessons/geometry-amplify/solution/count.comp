#version 450
// Step 1: how many vertices will each star write?
layout(local_size_x = 256) in;

readonly buffer Stars { vec4 stars[]; };
writeonly buffer Sizes { uint sizes[]; };
uniform uint n;
uniform float cutoff;
uniform float flare;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;

    float brightness = stars[i].w;
    uint size = brightness >= flare ? 12u : 6u;
    sizes[i] = brightness < cutoff ? 0u : size;
}
