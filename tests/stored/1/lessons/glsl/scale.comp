#version 450
layout(local_size_x = 64) in;

// Each takes what lesson.json calls by its name.
readonly buffer Values { float values[]; };
buffer Result { float result[]; };
uniform uint n;
uniform float factor;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    // Task 1: multiply by the factor.
    // TODO
    result[i] = values[i];
}
