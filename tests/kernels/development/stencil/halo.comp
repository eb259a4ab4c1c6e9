// One step of heat diffusion from a shared tile with a one-cell halo.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
readonly buffer U { float u[]; };
writeonly buffer Next { float next[]; };
uniform int n;
shared float s[18][18];

float fetch(ivec2 p) {
    p = clamp(p, 0, n - 1);
    return u[p.y * n + p.x];
}

void main() {
    ivec2 g = ivec2(gl_GlobalInvocationID.xy);
    int tx = int(gl_LocalInvocationID.x) + 1;
    int ty = int(gl_LocalInvocationID.y) + 1;
    s[ty][tx] = fetch(g);
    if (tx == 1) s[ty][0] = fetch(g - ivec2(1, 0));
    if (tx == 16) s[ty][17] = fetch(g + ivec2(1, 0));
    if (ty == 1) s[0][tx] = fetch(g - ivec2(0, 1));
    if (ty == 16) s[17][tx] = fetch(g + ivec2(0, 1));
    memoryBarrierShared();
    barrier();

    if (g.x < n && g.y < n) {
        float around = s[ty][tx - 1] + s[ty][tx + 1] + s[ty - 1][tx] + s[ty + 1][tx];
        next[g.y * n + g.x] = s[ty][tx] + 0.2 * (around - 4.0 * s[ty][tx]);
    }
}
