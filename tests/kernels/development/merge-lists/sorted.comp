// Makes two ascending lists with irregular gaps.
#version 450
layout(local_size_x = 256) in;
writeonly buffer A { uint a[]; };
writeonly buffer B { uint b[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
    a[i] = i * 64u + (i * i * 2654435761u >> 26);
    b[i] = i * 64u + (i * i * 2246822519u >> 26);
}
