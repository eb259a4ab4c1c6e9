// Factors A + ridge * I from its lower triangle, one matrix per thread.
#version 450
layout(local_size_x = 32) in;
readonly buffer A { float a[]; };
buffer Factor { float factor[]; };
uniform int matrices, dim;
uniform float ridge;

#define AT(r, c) (m * dim * dim + (r) * dim + (c))

void main() {
    int m = int(gl_GlobalInvocationID.x);
    if (m >= matrices) return;
    for (int i = 0; i < dim; i++) {
        for (int j = 0; j <= i; j++) {
            float sum = a[AT(i, j)];
            for (int k = 0; k < j; k++)
                sum -= factor[AT(i, k)] * factor[AT(j, k)];
            if (i == j)
                factor[AT(i, j)] = sqrt(sum + ridge);
            else
                factor[AT(i, j)] = sum / factor[AT(j, j)];
        }
    }
}
