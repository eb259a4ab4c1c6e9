#version 450
// Each load gives the place of the next. It reads zeros, which the compiler cannot know.
#include "common.glsl"
layout(local_size_x = GROUP) in;
layout(std430) ACCESS buffer Source { uint source[]; };
uniform sampler2D picture;

void main() {
    uint at = gl_GlobalInvocationID.x / 32u * 32u;
    for (uint r = 0u; r < rounds; r++) {
        SIXTEEN_TIMES(at += STRIDE + LOAD;)
    }
    keep(at);
}
