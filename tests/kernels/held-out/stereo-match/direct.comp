// Finds the shift with the least absolute difference over a 5x5 window.
#version 450
layout(local_size_x = 16, local_size_y = 8) in;
readonly buffer Left { float left[]; };
readonly buffer Right { float right[]; };
writeonly buffer Disparity { int disparity[]; };
uniform int w, h, maxShift;

int index(int x, int y) {
    return clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1);
}

void main() {
    int x = int(gl_GlobalInvocationID.x);
    int y = int(gl_GlobalInvocationID.y);
    if (x >= w || y >= h) return;
    float bestCost = 1e30;
    int bestShift = 0;
    for (int d = 0; d < maxShift; d++) {
        float cost = 0.0;
        for (int j = -2; j <= 2; j++)
            for (int i = -2; i <= 2; i++)
                cost += abs(left[index(x + i, y + j)] - right[index(x + i - d, y + j)]);
        if (cost < bestCost) {
            bestCost = cost;
            bestShift = d;
        }
    }
    disparity[y * w + x] = bestShift;
}
