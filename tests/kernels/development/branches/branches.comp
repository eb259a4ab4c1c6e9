// Iterates one of four maps; runs of neighbouring elements share their choice.
#version 450
layout(local_size_x = 128) in;
readonly buffer X { float x[]; };
readonly buffer Kinds { uint kinds[]; };
writeonly buffer Y { float y[]; };
uniform uint n, runLength;
uniform int steps = 40;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint kind = kinds[i / runLength];
    float v = x[i];
    if (kind == 0u) {
        for (int s = 0; s < steps; s++) v = 3.7 * v * (1.0 - v);
    } else if (kind == 1u) {
        for (int s = 0; s < steps; s++) v = 0.95 * sin(3.14159 * v);
    } else if (kind == 2u) {
        for (int s = 0; s < steps; s++) v = exp(-6.2 * v * v) - 0.5;
    } else {
        for (int s = 0; s < steps; s++) v = fract(1.0 / (v + 0.01));
    }
    y[i] = v;
}
