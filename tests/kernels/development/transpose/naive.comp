// Transposes a square matrix, one element per thread.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
readonly buffer A { float a[]; };
writeonly buffer B { float b[]; };
uniform uint n;

void main() {
    uint col = gl_GlobalInvocationID.x;
    uint row = gl_GlobalInvocationID.y;
    if (row < n && col < n)
        b[col * n + row] = a[row * n + col];
}
