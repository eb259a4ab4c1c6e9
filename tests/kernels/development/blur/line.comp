// One direction of a separable 9-tap Gaussian blur.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
layout(rgba8) readonly uniform image2D src;
layout(rgba8) writeonly uniform image2D dst;
uniform ivec2 direction;

const float weights[5] = float[](0.2042, 0.1802, 0.1238, 0.0663, 0.0276);

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    ivec2 last = imageSize(src) - 1;
    if (p.x > last.x || p.y > last.y) return;

    vec4 sum = weights[0] * imageLoad(src, p);
    for (int k = 1; k < 5; k++) {
        sum += weights[k] * imageLoad(src, min(p + k * direction, last));
        sum += weights[k] * imageLoad(src, max(p - k * direction, 0));
    }
    imageStore(dst, p, sum);
}
