// The Thomas algorithm with row i of every system stored side by side.
#version 450
layout(local_size_x = 128) in;
restrict readonly buffer Sub { float sub[]; };
restrict readonly buffer Diag { float diag[]; };
restrict readonly buffer Sup { float sup[]; };
restrict readonly buffer Rhs { float rhs[]; };
restrict buffer Work { float work[]; };
restrict buffer X { float x[]; };
uniform int systems;

void main() {
    int s = int(gl_GlobalInvocationID.x);
    if (s >= systems) return;
    float c = 0.0, d = 0.0;
    for (int row = 0; row < 256; ++row) {
        int k = row * systems + s;
        float inv = 1.0 / (diag[k] - sub[k] * c);
        c = sup[k] * inv;
        d = (rhs[k] - sub[k] * d) * inv;
        work[k] = c;
        x[k] = d;
    }
    for (int k = 254 * systems + s; k >= 0; k -= systems) {
        d = x[k] - work[k] * d;
        x[k] = d;
    }
}
