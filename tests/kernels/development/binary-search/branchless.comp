// Binary search in which every thread takes the same number of steps.
#version 450
layout(local_size_x = 512) in;
readonly buffer Sorted { uint sorted[]; };
readonly buffer Queries { uint queries[]; };
writeonly buffer Found { int found[]; };
uniform int n;

void main() {
    int i = int(gl_GlobalInvocationID.x);
    if (i >= n) return;
    uint q = queries[i];
    int base = 0;
    for (int len = n; len > 1; len -= len >> 1) {
        int probe = base + (len >> 1);
        base = sorted[probe] <= q ? probe : base;
    }
    found[i] = sorted[base] == q ? base : -1;
}
