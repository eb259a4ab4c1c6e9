#version 450
// Copies the values, moved right by some places. Zeros
// come in.
layout(local_size_x = 256) in;

readonly buffer Values { uint values[]; };
writeonly buffer Shifted { uint shifted[]; };
uniform uint count;
uniform uint places;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < count)
        shifted[i] = i < places ? 0u : values[i - places];
}
