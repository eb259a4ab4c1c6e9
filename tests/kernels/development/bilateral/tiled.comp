// 9 x 9 bilateral filter from a tile with an apron in shared memory.
#version 450
#define R 4
#define W (16 + 2 * R)
layout(local_size_x = 16, local_size_y = 16) in;
uniform sampler2D noisy;
layout(rgba8) writeonly uniform image2D clean;
shared vec4 tile[W][W];

void main() {
    ivec2 corner = ivec2(gl_WorkGroupID.xy) * 16 - R;
    ivec2 last = textureSize(noisy, 0) - 1;
    for (uint k = gl_LocalInvocationIndex; k < W * W; k += 256)
        tile[k / W][k % W] = texelFetch(noisy, clamp(corner + ivec2(k % W, k / W), ivec2(0), last), 0);
    barrier();

    ivec2 l = ivec2(gl_LocalInvocationID.xy) + R;
    vec3 c = tile[l.y][l.x].rgb;
    vec4 acc = vec4(0.0);
    for (int y = -R; y <= R; ++y)
        for (int x = -R; x <= R; ++x) {
            vec3 o = tile[l.y + y][l.x + x].rgb;
            acc += vec4(o, 1.0) * exp(-0.08 * (x * x + y * y) - 5.5556 * dot(o - c, o - c));
        }
    imageStore(clean, ivec2(gl_GlobalInvocationID.xy), acc / acc.w);
}
