// Walks one sample down every tree; trees are stored as heaps.
#version 450
layout(local_size_x = 128) in;
readonly buffer Samples { float samples[]; };
readonly buffer Feature { uint feature[]; };
readonly buffer Threshold { float threshold[]; };
writeonly buffer Votes { uint votes[]; };
uniform uint trees, depth;

void main() {
    uint s = gl_GlobalInvocationID.x;
    uint yes = 0;
    for (uint t = 0; t < trees; t++) {
        uint root = t * 4096, node = 1;
        for (uint level = 0; level < depth; level++) {
            if (samples[s * 32 + feature[root + node]] < threshold[root + node])
                node = 2 * node;
            else
                node = 2 * node + 1;
        }
        if (threshold[root + node] > 0.5) yes++;
    }
    votes[s] = yes;
}
