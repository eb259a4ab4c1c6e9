#version 450
// Storage blocks become buffers, and uniforms sliders.
layout(local_size_x = 64) in;

readonly buffer Values { float values[]; };
writeonly buffer Results { float results[]; };

uniform uint n = 1000u; // Also sizes the buffers.
uniform float frequency = 0.02;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n)
        return;
    results[i] = sin(values[i] * frequency);
}
