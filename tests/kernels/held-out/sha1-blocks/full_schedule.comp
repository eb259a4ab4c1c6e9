// SHA-1 compression of one 64-byte block per thread, with all 80 words in an array.
#version 450
layout(local_size_x = 256) in;
readonly buffer Text { uint text[]; };
writeonly buffer Digest { uint digest[]; };
uniform int messages;
const uint H[5] = uint[](0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u, 0xC3D2E1F0u);

uint rotl(uint x, int n) { return (x << n) | (x >> (32 - n)); }

void main() {
    int id = int(gl_GlobalInvocationID.x);
    if (id >= messages) return;
    uint w[80];
    for (int t = 0; t < 16; t++) w[t] = text[id * 16 + t];
    for (int t = 16; t < 80; t++) w[t] = rotl(w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16], 1);
    uint a = H[0], b = H[1], c = H[2], d = H[3], e = H[4];
    for (int t = 0; t < 80; t++) {
        uint f;
        if (t < 20) f = ((b & c) | (~b & d)) + 0x5A827999u;
        else if (t < 40) f = (b ^ c ^ d) + 0x6ED9EBA1u;
        else if (t < 60) f = ((b & c) | (b & d) | (c & d)) + 0x8F1BBCDCu;
        else f = (b ^ c ^ d) + 0xCA62C1D6u;
        uint temp = rotl(a, 5) + f + e + w[t];
        e = d;
        d = c;
        c = rotl(b, 30);
        b = a;
        a = temp;
    }
    uint state[5] = uint[](a, b, c, d, e);
    for (int i = 0; i < 5; i++) digest[id * 5 + i] = H[i] + state[i];
}
