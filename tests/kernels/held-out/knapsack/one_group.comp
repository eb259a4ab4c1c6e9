// Solves the whole knapsack in one group, with the current row in shared memory.
#version 450
layout(local_size_x = 1024) in;
readonly buffer Weights { int weights[]; };
readonly buffer Profits { int profits[]; };
writeonly buffer Table { int table[]; };
uniform int items;
const int EACH = int(CAPACITY) / 1024;
shared int row[EACH * 1024];

void main() {
    int t = int(gl_LocalInvocationID.x);
    int mine[EACH];
    for (int k = 0; k < EACH; k++) mine[k] = 0;
    for (int item = 0; item < items; item++) {
        for (int k = 0; k < EACH; k++) row[k * 1024 + t] = mine[k];
        barrier();
        int w = weights[item], p = profits[item];
        for (int k = 0; k < EACH; k++) {
            int rest = k * 1024 + t - w;
            if (rest >= 0) mine[k] = max(mine[k], row[rest] + p);
        }
        barrier();
    }
    for (int k = 0; k < EACH; k++) table[(items * EACH + k) * 1024 + t] = mine[k];
}
