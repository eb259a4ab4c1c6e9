// y = a * x + y with a fixed grid that strides over the arrays.
#version 450
layout(local_size_x = 256) in;
layout(std430) readonly buffer X { float x[]; };
layout(std430) buffer Y { float y[]; };
uniform uint n;
uniform float a;

void main() {
    uint stride = gl_NumWorkGroups.x * gl_WorkGroupSize.x;
    for (uint i = gl_GlobalInvocationID.x; i < n; i += stride) {
        y[i] += a * x[i];
    }
}
