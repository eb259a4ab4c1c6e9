// Block matching in which neighbouring threads share the cost of each column.
#version 450
layout(local_size_x = 128) in;
readonly buffer Left { float left[]; };
readonly buffer Right { float right[]; };
writeonly buffer Disparity { int disparity[]; };
uniform int w, h;
shared float col[128];

void main() {
    int t = int(gl_LocalInvocationID.x), y = int(gl_WorkGroupID.y);
    int x = int(gl_WorkGroupID.x) * 124 + t - 2;
    bool inner = t >= 2 && t < 126 && x < w;
    int rows[5];
    float mine[5];
    for (int j = 0; j < 5; j++) {
        rows[j] = clamp(y + j - 2, 0, h - 1) * w;
        mine[j] = left[rows[j] + clamp(x, 0, w - 1)];
    }
    float best = 1e30;
    int arg = 0;
    for (int d = 0; d < 48; d++) {
        float c = 0.0;
        for (int j = 0; j < 5; j++) c += abs(mine[j] - right[rows[j] + clamp(x - d, 0, w - 1)]);
        col[t] = c;
        barrier();
        if (inner) {
            c += col[t - 2] + col[t - 1] + col[t + 1] + col[t + 2];
            arg = c < best ? d : arg;
            best = min(best, c);
        }
        barrier();
    }
    if (inner) disparity[y * w + x] = arg;
}
