// One step of a bitonic sort, a thread per pair and no branches.
#version 450
layout(local_size_x = 256) in;
buffer Keys { uint keys[]; };
uniform uint k, j;

void main() {
    uint t = gl_GlobalInvocationID.x;
    uint lo = 2u * t - (t & (j - 1u));
    uint a = keys[lo], b = keys[lo + j];
    bool up = (lo & k) == 0u;
    keys[lo] = up ? min(a, b) : max(a, b);
    keys[lo + j] = up ? max(a, b) : min(a, b);
}
