#version 450
// Each thread accesses 16 texels near its own.
#include "common.glsl"
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D picture;
layout(r32f) uniform image2D image;

void main() {
    vec4 sum = vec4(0);
    for (int n = 0; n < 16; n++) {
        ivec2 at = ivec2(gl_GlobalInvocationID.xy) + ivec2(n % 4, n / 4);
        STEP;
    }
    keep(floatBitsToUint(sum.x + sum.y + sum.z + sum.w));
}
