// Maximum of nine pixels along one axis.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
uniform sampler2D before;
layout(r8) writeonly uniform image2D after;
uniform ivec2 dir;

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), last = imageSize(after) - 1;
    if (any(greaterThan(p, last))) return;
    float m = 0.0;
    for (int k = -4; k <= 4; ++k)
        m = max(m, texelFetch(before, clamp(p + k * dir, ivec2(0), last), 0).r);
    imageStore(after, p, vec4(m));
}
