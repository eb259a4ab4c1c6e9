// Determinant of A + 16 I by elimination, on a copy in a local array.
#version 450
layout(local_size_x = 64) in;
readonly buffer Matrices { float matrices[]; };
writeonly buffer Dets { float dets[]; };
const int N = 16;

void main() {
    uint id = gl_GlobalInvocationID.x;
    float a[N][N];
    for (int r = 0; r < N; r++)
        for (int c = 0; c < N; c++)
            a[r][c] = matrices[id * N * N + r * N + c] + (r == c ? 16.0 : 0.0);

    float det = 1.0;
    for (int k = 0; k < N; k++) {
        det *= a[k][k];
        for (int r = k + 1; r < N; r++) {
            float ratio = a[r][k] / a[k][k];
            for (int c = k + 1; c < N; c++)
                a[r][c] -= ratio * a[k][c];
        }
    }
    dets[id] = det;
}
