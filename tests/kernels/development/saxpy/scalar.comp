// y = a * x + y, one element per thread.
#version 450
layout(local_size_x = 256) in;
layout(std430) readonly buffer X { float x[]; };
layout(std430) buffer Y { float y[]; };
uniform uint n;
uniform float a;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}
