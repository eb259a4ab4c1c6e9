// Makes a shuffled permutation of 0 .. n - 1; n is a power of two.
#version 450
layout(local_size_x = 256) in;
writeonly buffer Target { uint target[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint p = i;
    for (int r = 0; r < 3; r++) {
        p = (p * 2654435761u + 12345u) & (n - 1u);
        p ^= p >> 9;
    }
    target[i] = p;
}
