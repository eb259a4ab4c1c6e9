// Mean of embedding rows; sixteen threads share a bag and take four columns each.
#version 450
layout(local_size_x = 256) in;
readonly buffer Table { vec4 table[]; };
readonly buffer Ids { uint ids[]; };
readonly buffer Lengths { uint lengths[]; };
writeonly buffer Pooled { vec4 pooled[]; };
uniform int bags;

void main() {
    uint gid = gl_GlobalInvocationID.x, bag = gid >> 4, part = gid & 15u;
    if (bag >= uint(bags)) return;
    uint len = lengths[bag];
    vec4 acc = vec4(0);
    for (uint i = 0u; i < len; ++i)
        acc += table[ids[bag * 32u + i] * 16u + part];
    pooled[gid] = acc / float(len);
}
