// Right-looking Cholesky in which every entry lives in a thread of its own.
#version 450
layout(local_size_x = 32, local_size_y = 32) in;
readonly buffer A { float a[]; };
writeonly buffer Factor { float factor[]; };
uniform float ridge;
shared float column[32];

void main() {
    uint c = gl_LocalInvocationID.x, r = gl_LocalInvocationID.y;
    uint at = gl_WorkGroupID.x * 1024u + gl_LocalInvocationIndex;
    float v = a[at] + (r == c ? ridge : 0.0);
    for (uint k = 0u; k < 32u; ++k) {
        if (c == k) column[r] = v;
        barrier();
        if (c == k) v *= inversesqrt(column[k]);
        else if (c > k && r >= c) v -= column[r] * column[c] / column[k];
        barrier();
    }
    factor[at] = r >= c ? v : 0.0;
}
