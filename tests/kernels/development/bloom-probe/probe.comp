// Counts how many of a key's 24 bits are set in the first `used` words of a filter.
#version 450
layout(local_size_x = 256) in;
readonly buffer Keys { uint keys[]; };
readonly buffer Bits { uint bits[]; };
writeonly buffer Hits { uint hits[]; };
uniform uint n, used;

uint scramble(uint x) {
    x = (x ^ (x >> 15)) * 0x9e3779b1u;
    return x ^ (x >> 13);
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint h = keys[i], found = 0u;
    for (int k = 0; k < 24; k++) {
        h = scramble(h + 0x51ed270bu);
        uint word, unused;
        umulExtended(h, used, word, unused);
        found += (bits[word] >> (h & 31u)) & 1u;
    }
    hits[i] = found;
}
