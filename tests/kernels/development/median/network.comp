// A 3 x 3 median from a fixed network of min and max.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(r32f) readonly uniform image2D noisy;
layout(r32f) writeonly uniform image2D clean;

#define SORT2(a, b) { float t = min(v[a], v[b]); v[b] = max(v[a], v[b]); v[a] = t; }
#define SORT3(a, b, c) SORT2(a, b) SORT2(b, c) SORT2(a, b)

void main() {
    ivec2 p = ivec2(gl_GlobalInvocationID.xy), last = imageSize(noisy) - 1;
    if (any(greaterThan(p, last))) return;

    float v[9];
    for (int k = 0; k < 9; k++)
        v[k] = imageLoad(noisy, clamp(p + ivec2(k % 3 - 1, k / 3 - 1), ivec2(0), last)).x;
    SORT3(0, 1, 2) SORT3(3, 4, 5) SORT3(6, 7, 8)
    SORT3(0, 3, 6) SORT3(1, 4, 7) SORT3(2, 5, 8)
    SORT3(2, 4, 6)
    imageStore(clean, p, vec4(v[4]));
}
