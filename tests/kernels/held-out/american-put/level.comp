// Computes one level of every option's binomial tree from the level after it.
#version 450
layout(local_size_x = 128) in;
readonly buffer Strike { float strike[]; };
readonly buffer Vol { float vol[]; };
buffer Tree { float tree[]; };
writeonly buffer Price { float price[]; };
uniform int level;

void main() {
    int node = int(gl_GlobalInvocationID.x), id = int(gl_GlobalInvocationID.y);
    if (node > level) return;
    float move = vol[id] / sqrt(127.0), growth = exp(0.03 / 127.0);
    float value = max(strike[id] - 100.0 * exp(move * float(2 * node - level)), 0.0);
    if (level < 127) {
        int later = id * 256 + ((level + 1) % 2) * 128 + node;
        float p = (growth - exp(-move)) / (2.0 * sinh(move));
        value = max(value, mix(tree[later], tree[later + 1], p) / growth);
    }
    tree[id * 256 + (level % 2) * 128 + node] = value;
    if (level == 0) price[id] = value;
}
