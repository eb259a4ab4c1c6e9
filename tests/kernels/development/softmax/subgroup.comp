// Online softmax: a subgroup of 32 takes a row, four values at a time.
#version 450
#extension GL_KHR_shader_subgroup_basic : require
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(local_size_x = 128) in;
readonly buffer Logits { vec4 logits[]; };
writeonly buffer Probs { vec4 probs[]; };
uniform int cols;

void main() {
    uint quads = cols / 4;
    uint base = (gl_WorkGroupID.x * 4 + gl_SubgroupID) * quads;
    float m = -1e30, z = 0.0;
    for (uint q = gl_SubgroupInvocationID; q < quads; q += 32) {
        vec4 x = logits[base + q];
        float top = max(m, max(max(x.x, x.y), max(x.z, x.w)));
        z = z * exp(m - top) + dot(exp(x - top), vec4(1.0));
        m = top;
    }
    float rowMax = subgroupMax(m);
    float inv = 1.0 / subgroupAdd(z * exp(m - rowMax));
    for (uint q = gl_SubgroupInvocationID; q < quads; q += 32)
        probs[base + q] = exp(logits[base + q] - rowMax) * inv;
}
