// Compares a query with four 256-bit descriptors and keeps the closest with an atomic.
#version 450
layout(local_size_x = 32, local_size_y = 8) in;
readonly buffer Query { uint query[]; };
readonly buffer Train { uint train[]; };
buffer Nearest { uint nearest[]; };

void main() {
    uint q = gl_GlobalInvocationID.y;
    uint key = 0xffffffffu;
    for (uint k = 0; k < 4; k++) {
        uint t = gl_GlobalInvocationID.x * 4 + k;
        uint bits = 0;
        for (uint i = 0; i < 8; i++) {
            bits += uint(bitCount(query[q * 8 + i] ^ train[t * 8 + i]));
        }
        key = min(key, (bits << 16) | t);
    }
    atomicMin(nearest[q], key);
}
