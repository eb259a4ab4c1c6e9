// Factors a 32x32 matrix column by column in shared memory, a thread for each row.
#version 450
layout(local_size_x = 32) in;
readonly buffer A { float a[]; };
writeonly buffer Factor { float factor[]; };
uniform float ridge;
shared float L[32][32];

void main() {
    uint t = gl_LocalInvocationID.x;
    uint base = gl_WorkGroupID.x * 1024u;
    for (uint r = 0u; r < 32u; r++) L[r][t] = a[base + r * 32u + t];
    barrier();
    for (uint j = 0u; j < 32u; j++) {
        float s = L[t][j];
        if (t >= j) {
            for (uint k = 0u; k < j; k++) s -= L[t][k] * L[j][k];
        }
        if (t == j) L[j][j] = sqrt(s + ridge);
        barrier();
        if (t > j) L[t][j] = s / L[j][j];
        barrier();
    }
    for (uint r = 0u; r < 32u; r++) factor[base + r * 32u + t] = t <= r ? L[r][t] : 0.0;
}
