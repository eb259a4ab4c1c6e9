// Determinant of A + 16 I; a group holds the matrix, a thread one entry.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
readonly buffer Matrices { float matrices[]; };
writeonly buffer Dets { float dets[]; };
shared float m[16][16];

void main() {
    uint row = gl_LocalInvocationID.x, col = gl_LocalInvocationID.y;
    m[row][col] = matrices[gl_WorkGroupID.x * 256 + row * 16 + col] + (row == col ? 16.0 : 0.0);
    barrier();
    for (uint k = 0; k < 15; k++) {
        if (row > k && col > k)
            m[row][col] -= m[row][k] * m[k][col] / m[k][k];
        barrier();
    }
    if (gl_LocalInvocationIndex == 0) {
        float product = 1.0;
        for (int k = 0; k < 16; k++)
            product *= m[k][k];
        dets[gl_WorkGroupID.x] = product;
    }
}
