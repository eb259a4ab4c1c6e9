// Searches 64 descriptors per thread, counting differing bits by clearing them one by one.
#version 450
layout(local_size_x = 128) in;
readonly buffer Query { uint query[]; };
readonly buffer Train { uint train[]; };
buffer Nearest { uint nearest[]; };

uint countOnes(uint word) {
    uint ones = 0u;
    while (word != 0u) {
        word &= word - 1u;
        ones++;
    }
    return ones;
}

void main() {
    uint q = gl_GlobalInvocationID.x;
    uint first = gl_GlobalInvocationID.y * 64u;
    uint closest = 0xffffffffu;
    for (uint t = first; t < first + 64u; t++) {
        uint dist = 0u;
        for (uint i = 0u; i < 8u; i++) dist += countOnes(query[q * 8u + i] ^ train[t * 8u + i]);
        closest = min(closest, dist * 65536u + t);
    }
    atomicMin(nearest[q], closest);
}
