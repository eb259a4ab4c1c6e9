// Encodes three bytes as four Base64 characters per thread.
#version 450
layout(local_size_x = 256) in;
readonly buffer Bytes { uint bytes[]; };
writeonly buffer Encoded { uint encoded[]; };
uniform int chunks;

uint getByte(uint i) {
    return (bytes[i / 4] >> (8 * (i % 4))) & 255u;
}

uint toChar(uint v) {
    if (v < 26) return 65 + v;
    else if (v < 52) return 97 + v - 26;
    else if (v < 62) return 48 + v - 52;
    else if (v == 62) return 43u;
    return 47u;
}

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= uint(chunks) * 4) return;
    uint triple = getByte(3 * i) << 16 | getByte(3 * i + 1) << 8 | getByte(3 * i + 2);
    uint word = 0;
    for (uint k = 0; k < 4; k++) {
        word |= toChar((triple >> (18 - 6 * k)) & 63u) << (8 * k);
    }
    encoded[i] = word;
}
