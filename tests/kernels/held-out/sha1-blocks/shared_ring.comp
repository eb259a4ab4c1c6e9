// SHA-1 compression with each thread's last 16 schedule words in shared memory.
#version 450
layout(local_size_x = 128) in;
readonly buffer Text { uint text[]; };
writeonly buffer Digest { uint digest[]; };
shared uint ring[128 * 16];
#define ROL(x, n) (((x) << (n)) | ((x) >> (32 - (n))))
#define W(t) ring[me * 16u + ((t) & 15u)]

void main() {
    uint me = gl_LocalInvocationID.x;
    for (uint i = me; i < 2048u; i += 128u) ring[i] = text[gl_WorkGroupID.x * 2048u + i];
    barrier();
    const uvec4 start = uvec4(0x67452301u, 0xEFCDAB89u, 0x98BADCFEu, 0x10325476u);
    uvec4 s = start;
    uint e = 0xC3D2E1F0u;
    for (uint t = 0u; t < 80u; t++) {
        uint word = W(t);
        if (t >= 16u) {
            word ^= W(t - 3u) ^ W(t - 8u) ^ W(t - 14u);
            word = ROL(word, 1);
            W(t) = word;
        }
        uint f = t < 20u ? (s.w ^ (s.y & (s.z ^ s.w))) + 0x5A827999u
               : t < 40u ? (s.y ^ s.z ^ s.w) + 0x6ED9EBA1u
               : t < 60u ? ((s.y & s.z) | (s.w & (s.y | s.z))) + 0x8F1BBCDCu
               : (s.y ^ s.z ^ s.w) + 0xCA62C1D6u;
        uint next = ROL(s.x, 5) + f + e + word;
        e = s.w;
        s = uvec4(next, s.x, ROL(s.y, 30), s.z);
    }
    s += start;
    uint o = gl_GlobalInvocationID.x * 5u;
    for (uint i = 0u; i < 4u; i++) digest[o + i] = s[i];
    digest[o + 4u] = e + 0xC3D2E1F0u;
}
