// Row offsets for rows of 1 to 31 entries, 16 on average.
#version 450
layout(local_size_x = 256) in;
writeonly buffer RowStart { uint row_start[]; };
uniform uint n;

void main() {
    uint row = gl_GlobalInvocationID.x;
    if (row > n) return;
    uint h = row * 0x9E3779B1u;
    h = (h ^ (h >> 15)) * 0x85EBCA6Bu;
    row_start[row] = row * 16u + (h >> 28);
}
