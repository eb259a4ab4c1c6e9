#version 450
// A loop whose length depends on its work, so that each round ends in a real branch.
#include "common.glsl"
layout(local_size_x = 32) in;

void main() {
    float x = float(gl_GlobalInvocationID.x), end = x + float(rounds);
    while (x < end)
        x = x * scale + 1.0;
    keep(floatBitsToUint(x));
}
