// A 3 x 3 median that insertion-sorts the window in a local array.
#version 450
layout(local_size_x = 16, local_size_y = 16) in;
layout(r32f) readonly uniform image2D noisy;
layout(r32f) writeonly uniform image2D clean;

void main() {
    ivec2 pos = ivec2(gl_GlobalInvocationID.xy);
    ivec2 dims = imageSize(noisy);
    if (pos.x >= dims.x || pos.y >= dims.y) return;

    float window[9];
    int filled = 0;
    for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
            float value = imageLoad(noisy, clamp(pos + ivec2(x, y), ivec2(0), dims - 1)).r;
            int j = filled++;
            while (j > 0 && window[j - 1] > value) {
                window[j] = window[j - 1];
                j--;
            }
            window[j] = value;
        }
    }
    imageStore(clean, pos, vec4(window[4]));
}
