// One query per thread against tiles of descriptors staged in shared memory.
#version 450
layout(local_size_x = 64) in;
readonly buffer Query { uvec4 query[]; };
readonly buffer Train { uvec4 train[]; };
writeonly buffer Nearest { uint nearest[]; };
uniform int known;
shared uvec4 tile[128];

void main() {
    uint q = gl_GlobalInvocationID.x, l = gl_LocalInvocationID.x;
    uvec4 lo = query[2u * q], hi = query[2u * q + 1u];
    uint key = ~0u;
    for (uint base = 0u; base < uint(known); base += 64u) {
        tile[l] = train[2u * base + l];
        tile[l + 64u] = train[2u * base + l + 64u];
        barrier();
        for (uint j = 0u; j < 64u; ++j) {
            ivec4 c = bitCount(lo ^ tile[2u * j]) + bitCount(hi ^ tile[2u * j + 1u]);
            key = min(key, uint(c.x + c.y + c.z + c.w) << 16 | (base + j));
        }
        barrier();
    }
    nearest[q] = key;
}
