// Encodes twelve bytes per thread with the alphabet in shared memory.
#version 450
layout(local_size_x = 256) in;
readonly buffer Bytes { uint bytes[]; };
writeonly buffer Encoded { uvec4 encoded[]; };
uniform int chunks;
shared uint abc[64];

uint encode(uint v) {
    uint t = (v & 0xffu) << 16 | (v & 0xff00u) | (v >> 16 & 0xffu);
    return abc[t >> 18] | abc[t >> 12 & 63u] << 8 | abc[t >> 6 & 63u] << 16 | abc[t & 63u] << 24;
}

void main() {
    uint l = gl_LocalInvocationID.x, i = gl_GlobalInvocationID.x;
    if (l < 64u) abc[l] = l < 26u ? l + 65u : l < 52u ? l + 71u : l < 62u ? l - 4u : l * 4u - 205u;
    barrier();
    if (i >= uint(chunks)) return;
    uint a = bytes[3u * i], b = bytes[3u * i + 1u], c = bytes[3u * i + 2u];
    encoded[i] = uvec4(encode(a), encode(a >> 24 | b << 8), encode(b >> 16 | c << 16), encode(c >> 8));
}
