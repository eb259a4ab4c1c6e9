// y = a * x + y, four elements per thread.
#version 450
layout(local_size_x = 128) in;
layout(std430) restrict readonly buffer X { vec4 x[]; };
layout(std430) restrict buffer Y { vec4 y[]; };
uniform uint n;
uniform float a;

void main() {
    uint quad = gl_GlobalInvocationID.x;
    if (quad >= n / 4u) return;
    y[quad] = fma(vec4(a), x[quad], y[quad]);
}
