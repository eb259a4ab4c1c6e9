// Scrambles each key with rounds of division and remainder by a prime.
#version 450
layout(local_size_x = 256) in;
readonly buffer Keys { uint keys[]; };
writeonly buffer Hashes { uint hashes[]; };
uniform uint n;
#ifdef PRIME
const uint prime = uint(PRIME);
#else
uniform uint prime;
#endif

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    uint h = keys[i];
    for (uint r = 0u; r < 24u; r++) {
        h = (h % prime) * 48271u + h / prime + r;
        h ^= h << 7;
    }
    hashes[i] = h;
}
