// y = M x, with a group per row and a tree sum in shared memory.
#version 450
layout(local_size_x = 256) in;
readonly buffer Matrix { float matrix[]; };
readonly buffer X { float x[]; };
writeonly buffer Y { float y[]; };
uniform uint cols;
shared float partial[256];

void main() {
    uint row = gl_WorkGroupID.x, tid = gl_LocalInvocationID.x;
    float sum = 0.0;
    for (uint c = tid; c < cols; c += 256u)
        sum += matrix[row * cols + c] * x[c];
    partial[tid] = sum;
    barrier();
    for (uint s = 128u; s > 0u; s >>= 1) {
        if (tid < s) partial[tid] += partial[tid + s];
        barrier();
    }
    if (tid == 0u) y[row] = partial[0];
}
