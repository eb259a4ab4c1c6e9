#version 450
// Rung 1: every thread takes its one value straight to
// the answer.
#include "ladder.glsl"

layout(local_size_x = 256) in;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        submit(values[i]);
}
