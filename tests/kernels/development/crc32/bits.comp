// CRC-32 of a packet, shifting one bit at a time.
#version 450
layout(local_size_x = 64) in;
readonly buffer Packets { uint packets[]; };
writeonly buffer Checksums { uint checksums[]; };

void main()
{
    uint id = gl_GlobalInvocationID.x;
    uint crc = 0xFFFFFFFFu;
    for (uint word = 0u; word < 32u; word++)
    {
        crc ^= packets[id * 32u + word];
        for (int bit = 0; bit < 32; bit++)
        {
            if ((crc & 1u) != 0u)
                crc = (crc >> 1) ^ 0xEDB88320u;
            else
                crc = crc >> 1;
        }
    }
    checksums[id] = ~crc;
}
