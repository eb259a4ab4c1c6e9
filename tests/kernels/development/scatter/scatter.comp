// Sends each value to the place that a permutation names.
#version 450
layout(local_size_x = 192) in;
readonly buffer Values { uint values[]; };
readonly buffer Target { uint target[]; };
buffer Result { uint result[]; };
uniform uint n;

void main() {
    uint i = gl_GlobalInvocationID.x;
    if (i >= n) return;
#if ACCUMULATE
    atomicAdd(result[target[i]], values[i]);
#else
    result[target[i]] = values[i];
#endif
}
