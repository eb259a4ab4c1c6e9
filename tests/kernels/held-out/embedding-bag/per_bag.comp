// Averages the embedding rows of a bag of words, one bag per thread.
#version 450
layout(local_size_x = 128) in;
readonly buffer Table { float table[]; };
readonly buffer Ids { uint ids[]; };
readonly buffer Lengths { uint lengths[]; };
writeonly buffer Pooled { float pooled[]; };
uniform int bags;
#define DIM 64

void main() {
    uint bag = gl_GlobalInvocationID.x;
    if (bag >= uint(bags)) return;
    float total[DIM];
    for (int d = 0; d < DIM; d++) total[d] = 0.0;
    for (uint i = 0; i < lengths[bag]; i++) {
        uint word = ids[bag * 32 + i];
        for (int d = 0; d < DIM; d++) total[d] += table[word * DIM + d];
    }
    for (int d = 0; d < DIM; d++) pooled[bag * DIM + d] = total[d] / float(lengths[bag]);
}
