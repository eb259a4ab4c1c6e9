// CRC-32 a byte at a time, from a table that each group builds.
#version 450
layout(local_size_x = 256) in;
readonly buffer Packets { uvec4 packets[]; };
writeonly buffer Checksums { uint checksums[]; };
shared uint lut[256];

void main() {
    uint e = gl_LocalInvocationIndex;
    for (int k = 0; k < 8; k++)
        e = (e >> 1) ^ ((e & 1u) * 0xEDB88320u);
    lut[gl_LocalInvocationIndex] = e;
    barrier();

    uint crc = ~0u;
    for (uint q = 0; q < 8; q++) {
        uvec4 chunk = packets[gl_GlobalInvocationID.x * 8 + q];
        for (int w = 0; w < 4; w++) {
            crc ^= chunk[w];
            for (int b = 0; b < 4; b++)
                crc = lut[crc & 255u] ^ (crc >> 8);
        }
    }
    checksums[gl_GlobalInvocationID.x] = ~crc;
}
