// The threads take words in turn, like cards dealt round a table.
#version 450
layout(local_size_x = 128) in;
readonly buffer Words { uint words[]; };
writeonly buffer Sums { uint sums[]; };
uniform uint n, workers;

void main() {
    uint me = gl_GlobalInvocationID.x;
    if (me >= workers) return;
    uint sum = 0u;
    for (uint i = me; i < n; i += workers)
        sum += words[i] ^ i;
    sums[me] = sum;
}
