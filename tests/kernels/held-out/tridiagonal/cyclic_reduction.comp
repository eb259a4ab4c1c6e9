// Parallel cyclic reduction: one group per system, one thread per equation.
#version 450
layout(local_size_x = 256) in;
readonly buffer Sub { float sub[]; };
readonly buffer Diag { float diag[]; };
readonly buffer Sup { float sup[]; };
readonly buffer Rhs { float rhs[]; };
writeonly buffer X { float x[]; };
shared vec4 eq[256];

void main() {
    int t = int(gl_LocalInvocationID.x);
    uint g = gl_GlobalInvocationID.x;
    vec4 e = vec4(t > 0 ? sub[g] : 0.0, diag[g], t < 255 ? sup[g] : 0.0, rhs[g]);
    for (int gap = 1; gap < 256; gap *= 2) {
        eq[t] = e;
        barrier();
        vec4 lo = eq[max(t - gap, 0)];
        vec4 hi = eq[min(t + gap, 255)];
        barrier();
        float p = -e.x / lo.y, q = -e.z / hi.y;
        e = vec4(p * lo.x, e.y + p * lo.z + q * hi.x, q * hi.z, e.w + p * lo.w + q * hi.w);
    }
    x[g] = e.w / e.y;
}
