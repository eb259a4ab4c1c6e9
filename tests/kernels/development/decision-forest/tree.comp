// One thread for each pair of tree and sample; votes are added atomically.
#version 450
layout(local_size_x = 32, local_size_y = 16) in;
readonly buffer Samples { float samples[]; };
readonly buffer Feature { uint feature[]; };
readonly buffer Threshold { float threshold[]; };
buffer Votes { uint votes[]; };
shared float x[16][32];

void main() {
    uvec2 l = gl_LocalInvocationID.xy;
    uint s = gl_GlobalInvocationID.y, root = l.x << 12;
    x[l.y][l.x] = samples[s * 32 + l.x];
    barrier();
    uint node = 1;
    while (node < 2048)
        node = 2 * node + uint(x[l.y][feature[root + node]] >= threshold[root + node]);
    if (threshold[root + node] > 0.5)
        atomicAdd(votes[s], 1u);
}
