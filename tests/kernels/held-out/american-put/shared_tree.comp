// One American put per group, with two levels of the tree in shared memory.
#version 450
layout(local_size_x = 128) in;
readonly buffer Strike { float strike[]; };
readonly buffer Vol { float vol[]; };
writeonly buffer Price { float price[]; };
shared float v[2][128];

void main() {
    const float dt = 1.0 / 127.0;
    int j = int(gl_LocalInvocationID.x);
    float K = strike[gl_WorkGroupID.x], move = vol[gl_WorkGroupID.x] * sqrt(dt);
    float u = exp(move), disc = exp(-0.03 * dt);
    float pu = (u - disc) / (u * u - 1.0), pd = disc - pu;
    float S = 100.0 * exp(move * float(2 * j - 127));
    v[1][j] = max(K - S, 0.0);
    for (int i = 126; i >= 0; --i) {
        barrier();
        S *= u;
        if (j <= i) v[i & 1][j] = max(pu * v[~i & 1][j + 1] + pd * v[~i & 1][j], K - S);
    }
    if (j == 0) price[gl_WorkGroupID.x] = v[0][0];
}
