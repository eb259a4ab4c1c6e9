// Looks each key up in a table whose size is a power of two.
#version 450
layout(local_size_x = 256) in;
readonly buffer Keys { uint keys[]; };
readonly buffer Table { float table[]; };
writeonly buffer Result { float result[]; };
uniform uint n;
uniform uint mask;

void main() {
    const uint gid = gl_GlobalInvocationID.x;
    if (gid < n) {
        const uint slot = keys[gid] & mask;
        result[gid] = table[slot];
    }
}
