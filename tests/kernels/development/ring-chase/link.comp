// Links each of three arrays into one scrambled ring; n is a power of two.
#version 450
layout(local_size_x = 256) in;
writeonly buffer Small { uint small[]; };
writeonly buffer Medium { uint medium[]; };
writeonly buffer Large { uint large[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    uint successor = i * 747796405u + 2891336453u;
    if (i < n / 4096u) small[i] = successor % (n / 4096u);
    if (i < n / 64u) medium[i] = successor % (n / 64u);
    if (i < n) large[i] = successor % n;
}
