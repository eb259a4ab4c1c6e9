#version 450
// Packs the values, four to a word.
layout(local_size_x = 256) in;

readonly buffer Values { uint values[]; };
writeonly buffer Bytes { uint bytes[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint word = 0;
    for (uint k = 0; k < 4; k++)
        if (4 * i + k < n)
            word |= values[4 * i + k] << 8 * k;
    if (4 * i < n)
        bytes[i] = word;
}
