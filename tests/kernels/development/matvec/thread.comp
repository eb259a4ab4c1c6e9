// y = M x, with one thread walking along each row.
#version 450
layout(local_size_x = 64) in;
readonly buffer Matrix { float matrix[]; };
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };
uniform uint rows, cols;

void main() {
    uint r = gl_GlobalInvocationID.x;
    if (r >= rows) return;
    float sum = 0.0;
    for (uint c = 0; c < cols; c++)
        sum += matrix[r * cols + c] * x[c];
    y[r] = sum;
}
