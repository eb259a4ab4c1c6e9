// Each thread insertion-sorts its own list in a row of shared memory.
#version 450
layout(local_size_x = 128) in;
readonly buffer Lists { float lists[]; };
writeonly buffer Sorted { float sorted[]; };
shared float work[128 * PITCH];

void main() {
    uint t = gl_LocalInvocationID.x, base = gl_WorkGroupID.x * 4096;
    for (uint k = t; k < 4096; k += 128)
        work[k / 32 * PITCH + k % 32] = lists[base + k];
    barrier();

    uint row = t * PITCH;
    for (uint i = 1; i < 32; i++) {
        float item = work[row + i];
        uint j = i;
        while (j > 0 && work[row + j - 1] > item) {
            work[row + j] = work[row + j - 1];
            j--;
        }
        work[row + j] = item;
    }
    barrier();

    for (uint k = t; k < 4096; k += 128)
        sorted[base + k] = work[k / 32 * PITCH + k % 32];
}
