// Keeps the values above a threshold; each takes its slot with an atomic.
#version 450
layout(local_size_x = 256) in;
readonly buffer Values { float values[]; };
writeonly buffer Kept { float kept[]; };
buffer Counter { uint counter; };
uniform uint n;
uniform float threshold = 0.7;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i < n && values[i] > threshold) {
        uint slot = atomicAdd(counter, 1u);
        kept[slot] = values[i];
    }
}
