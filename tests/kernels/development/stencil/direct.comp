// One step of heat diffusion, reading the neighbours straight from the buffer.
#version 450
layout(local_size_x = 32, local_size_y = 4) in;
readonly buffer U { float u[]; };
writeonly buffer Next { float next[]; };
uniform int n;

float at(int x, int y) {
    return u[clamp(y, 0, n - 1) * n + clamp(x, 0, n - 1)];
}

void main() {
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    if (x >= n || y >= n) return;
    float around = at(x - 1, y) + at(x + 1, y) + at(x, y - 1) + at(x, y + 1);
    next[y * n + x] = at(x, y) + 0.2 * (around - 4.0 * at(x, y));
}
