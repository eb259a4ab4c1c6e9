// The Thomas algorithm: each thread solves one system of 256 unknowns.
#version 450
layout(local_size_x = 64) in;
readonly buffer Sub { float sub[]; };
readonly buffer Diag { float diag[]; };
readonly buffer Sup { float sup[]; };
readonly buffer Rhs { float rhs[]; };
buffer X { float x[]; };
uniform int systems;
const int N = 256;

void main() {
    int id = int(gl_GlobalInvocationID.x);
    if (id >= systems) return;
    int o = id * N;
    float gamma[N];
    gamma[0] = sup[o] / diag[o];
    x[o] = rhs[o] / diag[o];
    for (int i = 1; i < N; i++) {
        float pivot = diag[o + i] - sub[o + i] * gamma[i - 1];
        gamma[i] = sup[o + i] / pivot;
        x[o + i] = (rhs[o + i] - sub[o + i] * x[o + i - 1]) / pivot;
    }
    for (int i = N - 2; i >= 0; i--) {
        x[o + i] -= gamma[i] * x[o + i + 1];
    }
}
