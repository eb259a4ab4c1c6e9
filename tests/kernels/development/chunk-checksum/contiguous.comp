// Each thread adds up its own contiguous chunk of words.
#version 450
layout(local_size_x = 128) in;
readonly buffer Words { uint words[]; };
writeonly buffer Sums { uint sums[]; };
uniform uint n, chunk;

void main() {
    uint first = gl_GlobalInvocationID.x * chunk;
    if (first >= n) return;
    uint last = min(first + chunk, n);
    uint sum = 0u;
    for (uint i = first; i < last; i++)
        sum += words[i] ^ i;
    sums[gl_GlobalInvocationID.x] = sum;
}
